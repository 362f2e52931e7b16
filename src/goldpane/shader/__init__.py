"""Shader languages: source files in, one program description out."""
