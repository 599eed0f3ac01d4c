"""Renders self-contained HTML pages from the templates beside this file."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from dicecourt.support.version import __version__
from dicecourt.support.words import printable

_FOLDER = Path(__file__).with_name("templates")


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode()


@cache
def _environment() -> jinja2.Environment:
    """Return the environment that all pages share, so that a site compiles each template once."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(version=__version__, asset=lambda name: Markup((_FOLDER / name).read_text("utf-8")))
    return environment
