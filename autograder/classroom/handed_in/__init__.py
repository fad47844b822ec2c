"""Finds who handed in what: the files in a download, the names that platforms give them, and the class list."""
