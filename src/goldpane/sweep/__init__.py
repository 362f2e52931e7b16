"""What a shader draws as one or two parameters vary."""
