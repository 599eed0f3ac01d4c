"""Renders HTML pages from the templates beside this file."""

import hashlib
from functools import cache
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from dicecourt.support.version import __version__
from dicecourt.support.words import printable

_FOLDER = Path(__file__).with_name("templates")


class SharedFiles(dict[str, bytes]):
    """The styles and scripts of a site, by file name. A name holds a hash, so that no browser uses a stale copy."""

    def add(self, name: str, text: str) -> str:
        content = text.encode()
        name = name.replace(".", f"-{hashlib.sha256(content).hexdigest()[:10]}.")
        self[name] = content
        return name


def render(template: str, shared: SharedFiles | None = None, **values: object) -> bytes:
    """Return a page that holds all that it needs, unless it is given `shared` to put its styles and scripts in."""
    return _environment().get_template(template).render(values, shared=shared).encode()


@cache
def _asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text("utf-8"))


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
    environment.policies["json.dumps_function"] = lambda value: msgspec.json.encode(value).decode()
    environment.policies["json.dumps_kwargs"] = {}
    environment.globals.update(version=__version__, asset=_asset)
    return environment
