"""Break groups and their held ranks. Needs no GL."""
