"""A folder for each question. Of its files, students receive only what public.py holds."""
