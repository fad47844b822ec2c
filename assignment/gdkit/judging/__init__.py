"""Defines questions, their checks and their cases, and judges what an answer did with them."""
