"""Bot tournaments and a referee for Switchboard and Discovering Ireland. `__init__.pyi` lists the public names."""

import lazy_loader

# Each name is imported when it is first used, so that the command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
