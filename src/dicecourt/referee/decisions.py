"""The public `Transcript`: a game as data, which the referee can also play through."""

from collections.abc import Iterator, Mapping

from msgspec.structs import asdict

from dicecourt.core.action import Action
from dicecourt.core.built_in_state import state_around
from dicecourt.core.engine.random_source import QuickSource, SeededSource, StreamSource
from dicecourt.core.state import State
from dicecourt.referee.replayer import Replayer, Visitor
from dicecourt.referee.replaying import IllegalGame
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.transcripts import model
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.read.records import transcript_of
from dicecourt.transcripts.rulebook import Rulebook


class Transcript(model.Transcript, dict=True, kw_only=True):
    """One game. A header that is given more than once has a list of values."""

    def positions(
        self, *, board: Paths = (), options: Mapping[str, int | str] | None = None, plugins: Paths = ()
    ) -> Iterator[tuple[State, Action]]:
        """The state before each decision, and the action taken: forced ones and implied passes too.

        The keywords default to those of `read_transcripts`. Raises `DicecourtError` for a game that is illegal,
        or whose cards or dice are not known.
        """
        rulebook, first_board, first_options, first_plugins = vars(self).get("read_with", (None, (), None, ()))
        if rulebook is None or board or options or plugins:
            rulebook = Rulebook(
                as_list(board or first_board), options or first_options, as_list(plugins or first_plugins)
            )
        decisions = _Decisions()
        judged = JudgedGame(Passage("transcript", 1, 1, self.text()), rulebook, decisions)
        if fault := judged.fault():
            raise IllegalGame(str(fault))
        if judged.is_guessed:
            raise DicecourtError("this game has cards or dice that were not noted, so its positions are not known")
        return iter(decisions.found)


class _Decisions(Visitor):
    def __init__(self) -> None:
        self.found: list[tuple[State, Action]] = []
        self.source: SeededSource | None = None  # kept in step with the game

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        state = replayer.state.clone()
        if self.source is None and replayer.record.seed is not None:
            self.source = SeededSource(replayer.record.seed)
        if state.chance and self.source is not None:
            state.draw(self.source)
        elif not state.chance:
            state.source = QuickSource(len(self.found)) if self.source is None else StreamSource(self.source)
            self.found.append((state_around(state), state.lexicon.action(code, state.names)))


def read_transcripts(
    paths: Paths, *, board: Paths = (), options: Mapping[str, int | str] | None = None, plugins: Paths = ()
) -> Iterator[Transcript]:
    """Each game in these files and folders, in its clean spelling. Raises `DicecourtError` at an unreadable one."""
    board, plugins = as_list(board), as_list(plugins)
    rulebook = Rulebook(board, options, plugins)
    for passage in passages_in(as_list(paths), rulebook):
        transcript = Transcript(**asdict(transcript_of(passage, rulebook)))
        vars(transcript)["read_with"] = rulebook, board, options, plugins
        yield transcript
