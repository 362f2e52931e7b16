"""What `goldpane init` writes: first shots and level files for what a folder holds."""
