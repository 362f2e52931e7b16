"""Which shader faults the shots would miss, and which shader lines they run."""
