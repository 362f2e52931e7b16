"""Shots files, running them, and the store of goldens."""
