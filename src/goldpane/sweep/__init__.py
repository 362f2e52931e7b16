"""One shot at many values of its parameters: the frames, where they jump, and what goes when."""
