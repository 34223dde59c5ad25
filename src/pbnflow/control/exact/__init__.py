"""Optimal control and exact scores, by dynamic programming over a space of states."""
