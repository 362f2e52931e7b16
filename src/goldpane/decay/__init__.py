"""Ranked models: their parts, what holds each up, and baking that into the vertex colours."""
