"""Probabilistic Boolean networks: infer them, find their attractors, and steer them."""

import lazy_loader

__version__ = "0.2.0"

# The names of __init__.pyi load on first use, so that reading a config does not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
