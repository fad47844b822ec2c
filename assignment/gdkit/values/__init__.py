"""Carries results between processes, compares them, and writes them as text. It knows nothing of questions."""
