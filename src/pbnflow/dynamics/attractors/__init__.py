"""Where a network settles when it is left alone."""
