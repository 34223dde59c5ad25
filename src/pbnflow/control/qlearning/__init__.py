"""Tabular Q-learning, in compiled loops."""
