"""What a student is told: the record of it, the hints, the diagnosis that picks one, and the search for a line."""
