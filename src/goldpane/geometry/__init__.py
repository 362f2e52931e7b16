"""Geometry as plain functions on numpy arrays. Metres, Y up, right-handed."""
