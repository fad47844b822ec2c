"""Decides what a student is told: the hint, the example that shows it, and the line."""
