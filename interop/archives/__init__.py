"""Reads Reddit's dump files: `reader` finds rows, `rows` understands them, `loader` stores them."""
