"""An article's finished page, which is a file for as long as the article is public."""
