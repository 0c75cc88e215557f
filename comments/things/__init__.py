"""Acts on a `t1_` or `t3_` id, for the doors that take either. This is the lowest app that knows both."""
