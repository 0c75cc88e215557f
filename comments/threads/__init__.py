"""Reading a thread: `walk` chooses its comments, `tree` nests them, and `drawn` makes them one text."""
