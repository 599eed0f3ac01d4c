"""The engines against a naive second reading of the rules, which knows only what a view shows."""

from pathlib import Path

import pytest
from helpers import decisions, game_of

import dicecourt
from dicecourt.games.ireland.rules import legal_routes

SIDES = "NESW"
STEP = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def turned(side, quarters):
    return SIDES[(SIDES.index(side) + quarters) % 4]


def across(tiles, cell, side):
    """The tile with an arm that faces this side of the cell."""
    beyond = (cell[0] + STEP[side][0], cell[1] + STEP[side][1])
    return next((name for name, tile in tiles.items() if tile.cell == beyond and turned(side, 2) in tile.spots), None)


def entry_spot(tiles):
    column = sorted(
        (t.cell, name) for name, t in tiles.items() if t.cell[1] == 1 and 1 <= t.cell[0] <= 6 and "N" in t.spots
    )
    if not column:
        return None
    crossed, side = [column[0][1]], "N"
    while name := across(tiles, tiles[crossed[-1]].cell, side):
        others = [arm for arm in SIDES if arm in tiles[name].spots and arm != turned(side, 2)]
        if name in crossed or not others:
            return f"{crossed[0]}:N"
        crossed.append(name)
        side = side if side in others else others[0]
    return f"{crossed[-1]}:{side}"


def switchboard_actions(view):
    tiles = view.tiles

    def neighbours(spot):
        name, side = spot.split(":")
        if side == "C":
            return [f"{name}:{arm}" for arm in tiles[name].spots if arm != "C"]
        other = across(tiles, tiles[name].cell, side)
        return [f"{name}:C"] + [f"{other}:{turned(side, 2)}"] * bool(other)

    if view.decision == "move":
        token, entry, total = view.tokens[view.seat], entry_spot(tiles), sum(view.dice)
        paths = [[token]] if token else [[None, entry, entry[:-1] + "C"]] if entry else []
        while paths and len(paths[0]) <= total:
            paths = [[*path, spot] for path in paths for spot in neighbours(path[-1]) if spot not in path]
        return {f"move {path[-1]}" for path in paths} or {"pass"}
    if view.decision == "bump":
        yellow = {
            f"{name}:{side}" for name, t in tiles.items() for side, colour in t.spots.items() if colour == "yellow"
        }
        return {f"bump {spot}" for spot in yellow - set(view.tokens)}
    if view.decision == "turn":
        return {"turn 90", "turn 180", "turn 270", "pass"}
    actions = {"pass"}
    for name in {"{}-{}".format(*view.dice), "{1}-{0}".format(*view.dice)}:
        rest = {other: tile for other, tile in tiles.items() if other != name}
        taken = {tile.cell for tile in rest.values()}
        for cell in {(row + down, column + right) for row, column in taken for down, right in STEP.values()} - taken:
            for quarters in range(cell == tiles[name].cell, 4):
                arms = [turned(side, quarters) for side in tiles[name].spots if side != "C"]
                if min(cell) >= -11 and max(cell) <= 18 and any(across(rest, cell, arm) for arm in arms):
                    actions.add(f"shift {name} to {cell[0]},{cell[1]}" + f" turned {quarters * 90}" * bool(quarters))
    return actions


@pytest.mark.parametrize(
    "players", [pytest.param(2, marks=pytest.mark.slow), pytest.param(3, marks=pytest.mark.slow), 4]
)
def test_switchboard(players):
    seen = set()
    for seed in range(4):
        for state in decisions(game_of("switchboard"), players, seed, max_turns=1000 if seed == 0 else 80):
            view = state.view()
            assert set(map(str, view.legal)) == switchboard_actions(view)
            seen.add(view.decision)
    assert seen == {"move", "bump", "turn", "shift"}


def ireland_routes(view, steps, blocks_bar):
    stops = view.hand or [view.exits[view.seat]]
    has_waited = view.waits[view.seat] >= view.options["waits"]
    barred = view.blocks if blocks_bar else ()
    return legal_routes(view.squares, (view.tokens[view.seat],), steps, stops, barred, has_waited)


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
@pytest.mark.parametrize(
    "options", [{}, {"waits": 1, "moved-blocks": "anywhere", "town-cards": 7}], ids=["", "options"]
)
def test_ireland(players, options):
    seen, liftable = set(), []
    for seed in range(6):
        for state in decisions(game_of("ireland", **options), players, seed, max_turns=400):
            view = state.view()
            here, blocks = view.tokens[view.seat], set(view.blocks)
            clears = {f"clear {square}" for square in blocks if view.kept_cards[view.seat]}
            if view.decision == "move":
                bar = sum(view.dice) not in (6, 8)
                routes = ireland_routes(view, sum(view.dice), bar)
                liftable = [] if bar else [(route[-1], set(route[1:]) & blocks) for route in routes]
                before = blocks
                waits = (
                    bar and view.waits[view.seat] < view.options["waits"] and blocks & {*view.squares[here].neighbours}
                )
                expected = ({f"move {route[-1]}" for route in routes} | ({"wait"} if waits else set())) | clears
            elif view.decision == "forward":
                (card,) = [card for card in view.deck if card.id == view.card]
                expected = {f"move {route[-1]}" for route in ireland_routes(view, card.steps, True)} | {"pass"}
            elif view.decision == "lift":
                expected = {f"lift {square}" for end, on_route in liftable if end == here for square in on_route} | {
                    "pass"
                }
            elif view.decision == "block":
                anywhere = options and all(view.tokens)
                colours = ("red", "yellow", "blue") if anywhere else ("red",)
                expected = {
                    f"block {name}" for name, s in view.squares.items() if s.colour in colours and name not in blocks
                }
                lifted = before - blocks if all(view.tokens) else set()
                if liftable:
                    liftable = [(end, on_route - lifted) for end, on_route in liftable if lifted <= on_route]
            else:
                opponents = {f"send {name}" for name in view.players if name != view.players[view.seat]}
                enters = {f"enter {port}" for port in view.ports}
                expected = {"clear": clears | {"pass"}, "send": opponents, "enter": enters}[view.decision]
            if view.decision != "block":
                before = blocks
            assert set(map(str, view.legal)) == expected
            seen.add(view.decision)
    assert len(seen) == 7


def test_irelands_moves_on_a_board_with_hundreds_of_ways_from_a_square():
    ids = [f"T{row}x{column}" for row in range(5) for column in range(5)]
    towns = [f'{{ id = "{name}", port = {str(at % 6 == 0).lower()} }}' for at, name in enumerate(ids)]
    pairs = [(at, at + 1) for at in range(25) if at % 5 < 4] + [(at, at + 5) for at in range(20)]
    roads = [f'{{ from = "{ids[a]}", to = "{ids[b]}", squares = "R" }}' for a, b in pairs]
    Path("grid.toml").write_text(
        f'game = "ireland"\nname = "grid"\ntowns = [{", ".join(towns)}]\nroads = [{", ".join(roads)}]'
    )
    game, most = dicecourt.load_game("ireland", board="grid.toml"), 0
    for seed in range(10):
        for state in decisions(game, 2, seed):
            view = state.view()
            if view.decision == "move":
                routes = ireland_routes(view, view.total, view.total not in (6, 8))
                assert {str(each) for each in view.legal if each.verb == "move"} == {f"move {r[-1]}" for r in routes}
                most = max(most, len(routes))
    assert most > 128
