"""The level audit and its repair. Needs no GL."""
