"""Reads a question that is one file. `loading` runs the file, and `drawing` makes its cases."""
