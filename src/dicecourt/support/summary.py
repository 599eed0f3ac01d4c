"""How a result prints, and how it shows in a notebook."""

from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.support.words import printable

_MAX_NOTES = 20


class Summary(NamedTuple):
    headline: str
    rows: Sequence[Sequence[str]] = ()  # the first has the headings
    notes: Sequence[str] = ()


class Summarised:
    """A base for results. `repr` is left to show every field."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def __str__(self) -> str:
        headline, rows, notes = self._summary()
        table = [_table(rows, "simple")] if rows else []
        return "\n".join([printable(headline), *table, *_shortened(notes)])

    def _repr_html_(self) -> str:
        import html

        headline, rows, notes = self._summary()
        table = _table(rows, "html") if rows else ""
        paragraphs = "".join(f"<p>{html.escape(note)}</p>" for note in _shortened(notes))
        # The classes keep Jupyter from reading text between dollar signs as mathematics.
        opening = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<p><b>{html.escape(printable(headline))}</b></p>{table}{paragraphs}</div>"


def _table(rows: Sequence[Sequence[str]], form: str) -> str:
    from tabulate import tabulate

    headings, *body = [[printable(cell) for cell in row] for row in rows]
    return str(tabulate(body, headings, tablefmt=form, disable_numparse=True))


def _shortened(notes: Sequence[str]) -> list[str]:
    more = [f"and {len(notes) - _MAX_NOTES:,} more"] if len(notes) > _MAX_NOTES else []
    return [*map(printable, notes[:_MAX_NOTES]), *more]
