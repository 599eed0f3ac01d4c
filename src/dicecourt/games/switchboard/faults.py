"""Which rule an illegal Switchboard event broke. The engine has already refused the event, so this need not be fast."""

from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.board import COLOUR_NAMES, SIDES, TILE_NAMES
from dicecourt.games.switchboard.notation import cell_name, spell, spot_name
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing

RULES = {
    "S1": "Play passes down the list. A turn is: roll, move, bump, turn the tile, shift. Landing on green gives "
    "another turn, and landing on red costs the next one.",
    "S2": "The token goes exactly the dice total, entering no spot twice and never returning to its first.",
    "S3": "A token that can go the full count must. One that cannot stays put.",
    "S4": "A token's first step is onto the entry spot, from where it heads for that tile's centre.",
    "S5": "A move that ends on an opponent's token must bump it to an empty yellow spot.",
    "S6": "After a bump, the tile that the bumped token is on may be turned by 90, 180 or 270 degrees.",
    "S7": "The player may shift tile a-b or b-a, where a and b are this turn's dice.",
    "S8": "A shifted tile goes on an empty cell with an arm joined to another tile; on its own cell, only turned.",
    "S9": "A move that ends on FINISH by the exact count wins at once.",
}
_DUE = {
    codes.ROLL: "roll",
    codes.MOVE: "move",
    codes.BUMP: "bump",
    codes.TURN: "turn a tile",
    codes.SHIFT: "shift",
    codes.HELD: "end the turn",
}
_OUT_OF_PLACE = {
    codes.PASS: ("S1", "has nothing to decline"),
    codes.ROLL: ("S1", "cannot roll"),
    codes.MOVE: ("S2", "cannot move: a token moves once, after its own roll"),
    codes.BUMP: ("S5", "cannot bump: a bump follows one's own move onto an opponent"),
    codes.TURN: ("S6", "cannot turn a tile: that is done once, straight after one's own bump"),
    codes.SHIFT: ("S7", "cannot shift: a tile is shifted once, at the end of one's own turn"),
}


def explain(state: SwitchboardState, seat: int, code: int) -> RuleError:
    step = codes.step_of(code)
    own_turn = seat == state.seat
    if own_turn and step == codes.SHIFT and state.step != codes.ROLL:
        if fault := _wrong_shift(state, code):
            return fault
    elif own_turn and step == state.step == codes.MOVE:
        return _wrong_move(state, code - step)
    elif own_turn and step == state.step == codes.BUMP:
        return _wrong_bump(state, code - step)
    could_follow = step in (codes.ROLL, codes.PASS) or (own_turn and step == codes.SHIFT)
    if state.step == codes.MOVE and could_follow and state.owes_event():
        return RuleError("S3", f"{state.names[state.seat]} can go the full count and so must: {_ends(state)}")
    if state.step == codes.BUMP and (could_follow or (own_turn and step == codes.TURN)):
        mover = state.names[state.seat]
        bumped = state.names[state.bumped]
        return RuleError("S5", f"{mover} landed on {bumped}, and must first bump that token to an empty yellow spot")
    rule, reason = _OUT_OF_PLACE[step]
    return RuleError(rule, f"{state.names[seat]} {reason}; it is for {state.names[state.seat]} to {_DUE[state.step]}")


def _ends(state: SwitchboardState) -> str:
    total = state.low_die + state.high_die
    if state.allows(codes.PASS):
        return f"no path is {total} steps long, so the token stays put"
    article = "an" if total in (8, 11) else "a"
    return f"{article} {total} ends on {listing(spot_name(code - codes.MOVE) for code in state.legal_codes())}"


def _wrong_move(state: SwitchboardState, spot: int) -> RuleError:
    origin = state.token[state.seat]
    target = spot_name(spot)
    if origin != codes.OFF_BOARD:
        rule = "S2"
        start = spot_name(origin)
    elif state.entry() != codes.OFF_BOARD:
        rule = "S4"
        start = f"off the board, entering at {spot_name(state.entry())}"
    else:
        return RuleError("S4", "nobody can enter, since no tile on cells 1,1 to 6,1 has an N arm", target)
    problem = missing_arm(state, spot) or f"{state.names[state.seat]} cannot reach {target} from {start}"
    return RuleError("S9" if spot == state.finish else rule, f"{problem}; {_ends(state)}", target)


def _wrong_bump(state: SwitchboardState, spot: int) -> RuleError:
    target = spot_name(spot)
    holder = state.seat_on(spot)
    what = COLOUR_NAMES[state.colour(spot)] if holder == codes.NOBODY else f"taken by {state.names[holder]}"
    problem = missing_arm(state, spot) or f"{target} is {what}"
    return RuleError("S5", f"{problem}; a bumped token goes to an empty yellow spot", target)


def missing_arm(state: SwitchboardState, spot: int) -> str:
    if state.colour(spot) != codes.NO_SPOT:
        return ""
    return f"tile {TILE_NAMES[codes.tile_of(spot)]} has no {SIDES[codes.side_of(spot)]} arm as it lies now"


def _wrong_shift(state: SwitchboardState, code: int) -> RuleError | None:
    tile, cell, quarters = codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code)
    name = TILE_NAMES[tile]
    place = cell_name(cell)
    named = sorted({TILE_NAMES[tile] for tile in state.named_tiles()})
    if name not in named:
        return RuleError("S7", f"these dice shift tile {listing(named)}, not {name}", name)
    fits = state.fits(tile, cell)
    if fits >> quarters & 1 or state.step == codes.BUMP:  # after a bump, a turned tile might yet make it fit
        return None
    if cell in state.cell and cell != state.cell[tile]:
        return RuleError("S8", f"cell {place} holds tile {TILE_NAMES[state.cell.index(cell)]}; it must be empty", place)
    if not state.turnings >> quarters & 1:
        problem = "with turn-shifted=no, a shifted tile keeps its direction"
    elif cell == state.cell[tile] and quarters == 0:
        problem = f"tile {name} may go back on its own cell only if it is turned"
    else:
        problem = f"no arm of tile {name} would be joined after '{spell(code)}'"
    turns = [quarter * 90 for quarter in range(4) if fits >> quarter & 1]
    legal = f"it fits there turned {listing(turns)}" if turns else "it fits there in no way"
    return RuleError("S8", f"{problem}; {legal}", place)
