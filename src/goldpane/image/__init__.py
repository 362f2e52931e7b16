"""Reading, writing and comparing pictures. Needs no GL."""
