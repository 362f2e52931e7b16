"""Godot's shading language: source text in, a checked syntax tree out.

Text passes through `preprocessor`, `parser` and `checker`. The rules are those of Godot 4.7, which
are stricter than GLSL's: a shader that Godot refuses must not pass a test here.
"""
