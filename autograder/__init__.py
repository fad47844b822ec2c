"""Builds the assignment and grades it. docs/how-it-works.md is the tour."""
