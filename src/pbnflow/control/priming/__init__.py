"""Holding genes, for a while or for good, beside a sham."""
