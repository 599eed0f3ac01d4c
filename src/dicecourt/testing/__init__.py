"""Tests for whoever writes a bot or adds a game. `__init__.pyi` lists them."""

import lazy_loader

# pytest imports this package in every run, for its plugin, so nothing is imported until it is used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
