"""Bot tournaments and a referee for Switchboard and Discovering Ireland. `__init__.pyi` lists the public names.

This mark keeps pytest, which loads a plugin from here, from warning if a script has imported us first:
PYTEST_DONT_REWRITE
"""

import lazy_loader

# Each name is imported when it is first used, so that the command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
