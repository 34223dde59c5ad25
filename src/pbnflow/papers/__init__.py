"""The two papers' claims, beside our results."""
