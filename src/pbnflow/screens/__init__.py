"""Simulating a model under holds, and screening every set of holds."""
