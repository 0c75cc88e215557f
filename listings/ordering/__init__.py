"""Which posts a page of a listing holds, and in what order. `choosing` is the way in."""
