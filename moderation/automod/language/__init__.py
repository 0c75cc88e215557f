"""Reddit's rule language, from text to compiled rules. Nothing here reads the database."""
