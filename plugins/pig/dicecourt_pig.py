"""Pig: throw a die as often as you dare. A whole game as a plugin, in plain Python."""

from collections.abc import Sequence
from typing import Any

from dicecourt import Bot, Game, Option, RuleError, State, View, hookimpl

# An event's code is its place in this list: `roll 3` is 3.
EVENTS = ("pass", *[f"roll {face}" for face in range(1, 7)], "continue", "hold")
CONTINUE, HOLD = EVENTS.index("continue"), EVENTS.index("hold")


class PigState(State):
    def __init__(self, game: Game, names: Sequence[str], max_turns: int) -> None:
        super().__init__(game, names, max_turns)
        self.target = int(game.options["target"])
        self.banked = [0] * len(names)
        self.at_stake = 0
        self.chance = True

    def legal_codes(self) -> list[int]:
        return [1, 2, 3, 4, 5, 6] if self.chance else [CONTINUE, HOLD]

    def push(self, code: int) -> None:
        self.chance = code in (1, CONTINUE, HOLD)
        if code in (1, HOLD):  # P2, P3
            self.banked[self.seat] += self.at_stake if code == HOLD else 0
            self.at_stake = 0
            self.end_turn((self.seat + 1) % self.players)
        elif code != CONTINUE:
            self.at_stake += code
            if self.banked[self.seat] + self.at_stake >= self.target:  # P4
                self.win(self.seat)


class PigView(View):
    @property
    def banked(self) -> tuple[int, ...]:
        return tuple(self._state.banked)

    @property
    def at_stake(self) -> int:
        return int(self._state.at_stake)

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"banked": self.banked, "at_stake": self.at_stake}


class Pig(Game):
    name = "pig"
    title = "Pig"
    seats = range(2, 7)
    state_class = PigState
    view_class = PigView
    events = EVENTS
    known_options = {"target": Option(100, range(10, 1001))}
    rules = {
        "P1": "Play passes down the list. A turn starts with a roll of one die.",
        "P2": "A 1 loses what is at stake and ends the turn. Any other roll adds to it.",
        "P3": "The player then continues, and rolls again, or holds, and banks what is at stake.",
        "P4": "A player whose bank and stake together reach the target wins at once.",
    }

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        due = "roll" if state.chance else "continue or hold"
        message = f"{state.names[seat]} cannot {EVENTS[code]} now; it is for {state.names[state.seat]} to {due}"
        return RuleError("P1" if state.chance else "P3", message, EVENTS[code])

    def draw_seat(self, state: PigState, seat: int) -> str:
        at_stake = state.at_stake if seat == state.seat else 0
        return f"{state.banked[seat]} + {at_stake} at stake" if at_stake else str(state.banked[seat])

    def draw_text(self, state: PigState) -> str:
        width = max(map(len, state.names))
        lines = [f"First to {state.target}", ""]
        for seat, name in enumerate(state.names):
            bar = "█" * (20 * state.banked[seat] // state.target)
            lines.append(f"{name:{width}}  {bar:░<20}  {self.draw_seat(state, seat)}")
        return "\n".join(lines)


class Holder(Bot):
    """Holds once it has `at` points at stake."""

    games = ("pig",)

    def __init__(self, at: int = 20) -> None:
        self.at = at

    def choose(self, view: PigView) -> str:
        return "hold" if view.at_stake >= self.at else "continue"


@hookimpl
def dicecourt_games() -> list[type[Game]]:
    return [Pig]


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    return [Holder]
