import re

import pytest


def with_slow_marks(names, slow):
    """Return the names as a test's parameters, with a mark on those in which the pattern `slow` is found."""
    return [pytest.param(name, marks=pytest.mark.slow if re.search(slow, name) else ()) for name in names]
