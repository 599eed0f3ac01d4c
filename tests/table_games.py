"""Games as a table might play them: with a made-up deck of twenty cards, changes, and slips that stood."""

import random
import re
from pathlib import Path

from helpers import NAMES

import dicecourt
from dicecourt.core.engine.constants import UNKNOWN_MOVE
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.state import new_engine_state
from dicecourt.support.errors import RuleError

# Each card's text, and its changes. ME drew it, and YOU is a rival.
CARDS = {
    "ferry": ("Send a rival to Sligo, to miss two turns.", "put YOU Sligo; owes YOU 2"),
    "swap": ("Swap places with a rival.", "put ME THERE; put YOU HERE"),
    "wrong-turn": ("Go back to where you started.", "put ME START"),
    "postcard": ("Take another Town card.", "give ME FREE"),
    "gift": ("Hand a Town card to a rival.", "take ME MINE; give YOU MINE"),
    "shortcut": ("Put back one Town card.", "take ME MINE"),
    "flood": ("Miss two turns.", "owes ME 2"),
    "fair-day": ("Every rival misses a turn.", "owes YOU 1"),
    "sunshine": ("Enjoy the view <b>& rest</b>.", ""),
    "tea": ("Play again.", "again"),
    "cattle": ("Put a new block on any road.", "add block ROAD"),
    "council": ("Take a block away.", "remove block BLOCK"),
    "diversion": ("Move a block.", "remove block BLOCK; add block ROAD"),
    "shamrock": ("Keep this, and use it to cancel a missed turn.", "keep"),
    "bus": ("Go to Athlone's neighbour, Longford, and play again.", "put ME Longford; again"),
    "trade": ("Change one Town card for a new one.", "take ME MINE; give ME FREE"),
    "detour": ("A rival takes another Town card.", "give YOU FREE"),
}
USUAL = '{ id = "roadworks", effect = "keep" }, { id = "puncture", effect = "miss", text = "Flat tyre!" }, '
USUAL += '{ id = "tailwind", effect = "forward", steps = 3 }'


def write_box(path="box.toml"):
    text = dicecourt.load_game("ireland").boards["ireland-2018"].read_text()
    cards = [f'{{ id = "{id}", effect = "other", text = "{words}" }}' for id, (words, _) in CARDS.items()]
    text = re.sub(r"(?ms)^chance = \[.*?^\]", f"chance = [{', '.join(cards)}, {USUAL}]", text)
    Path(path).write_text(text.replace('name = "ireland-2018"', 'name = "our-box"'))
    return path


def _words(state, seat, rng):
    """Return what each word in capitals stands for, in this position."""
    if not hasattr(state, "atlas"):
        spot, tile = [f"{rng.randint(1, 6)}-{rng.randint(1, 6)}" for _ in "ab"]
        return {"SPOT": f"{spot}:{rng.choice('CCN')}", "LAID": f"{tile} to {rng.randint(-1, 8)},{rng.randint(-1, 8)}"}
    squares, you = state.atlas.square_names, (seat + 1) % state.players
    towns = [town for town in range(64) if state.atlas.town_cards >> town & 1]
    places = {
        "HERE": [state.token[seat]],
        "THERE": [state.token[you]],
        "START": [state.entry[seat]],
        "FREE": [town for town in towns if not sum(state.hand) >> town & 1],
        "MINE": [town for town in towns if state.hand[seat] >> town & 1] or towns,
        "ROAD": range(state.atlas.towns, len(squares)),
        "BLOCK": state.blocked_squares() or [0],
    }
    return {word: squares[rng.choice(among)] for word, among in places.items()}


SLIPS = {
    "ireland": ["put ME ROAD", "owes YOU 1", "again", "give ME FREE", "remove block BLOCK"],
    "switchboard": ["put YOU SPOT", "put ME off", "owes YOU 2", "again", "lay LAID", "lay LAID turned 90"],
}


def table_game(game, seed, players=2, slips=0.0, max_turns=150):
    """Return the text of a game between sloppy `greedy` players, and how many of its events stand."""
    rng, source = random.Random(seed), QuickSource(seed)
    names = NAMES[:players]
    state, bot = new_engine_state(game, names, max_turns), game._policy("greedy")()
    lines, rulings = [], 0

    def write(seat, text, joint="; "):
        is_same_line = lines and lines[-1].startswith(names[seat]) and not text.startswith(("roll", "ports"))
        lines.append(f"{lines.pop()}{joint}{text}" if is_same_line else f"{names[seat]} {text}")

    def make(seat, changes, stands=""):
        words = _words(state, seat, rng) | {"ME": names[seat], "YOU": names[(seat + 1) % players]}
        for text in filter(None, re.sub(r"\b[A-Z]{2,}\b", lambda word: words[word[0]], changes).split("; ")):
            try:
                code = game._changes.read(text.lower(), names)
                game._changes.make(state.clone(), seat, code)
            except RuleError:
                return 0
            game._changes.make(state, seat, code)
            write(seat, text + stands)
        return 1

    while not state.over:
        seat = state.seat
        if state.chance:
            code = state.draw(source)
        elif "stands" in lines[-1] and state.allows(0):  # it lifts no block, since the route of a slip is not known
            code = 0
        elif state.count_legal() == 1 or rng.random() < 0.1:
            code = rng.choice(state.legal_codes())
        else:
            bot.begin(state, seat, 0)
            code = bot.pick(state)
        text = game.spell(code, names)
        is_slip = text.startswith("move") and code + 1 in game.gap_codes[UNKNOWN_MOVE] and rng.random() < slips
        if is_slip and not state.allows(code + 1) and state.clone().force(seat, code + 1):
            code, rulings = code + 1, rulings + 1
            text = f"{game.spell(code, names)} stands"
        if code:
            write(seat, text, " " if game.is_card(code) else "; ")
        state.holds_turn = True
        if text.endswith("stands"):
            state.force(seat, code)
        else:
            state.push(code)
        state.holds_turn = False
        if text.startswith("draw") and text[5:] in CARDS:
            make(seat, CARDS[text[5:]][1])
        elif text.startswith("move") and not state.over and state.is_held():
            if game.name == "ireland" and state.aside_of(seat):
                make(seat, "use shamrock; owes ME 0")
            elif rng.random() < slips:
                rulings += make(seat, rng.choice(SLIPS[game.name]), " stands")
        elif text.startswith("shift") and rng.random() < slips:
            rulings += make(seat, rng.choice(SLIPS[game.name]), " stands")
    options = "".join(f"options: {key}={value}\n" for key, value in game.changed_options.items())
    result = names[state.winner] if state.winner >= 0 else "draw"
    heading = f"game: {game.name}\nplayers: {', '.join(names)}\n{options}max-turns: {max_turns}\nresult: {result}\n\n"
    return heading + "\n".join(lines) + "\n", rulings


def with_gaps(text, seed, hands=False, **shares):
    """Blank this share of each verb's events, as in `move=0.1`. With `hands`, no card of the deal is seen."""
    rng = random.Random(seed)
    if hands:
        text = re.sub(r"\b(towns|ports)((?: \w+)+)", lambda deal: deal[1] + " ?" * deal[2].count(" "), text)
    for verb, share in shares.items():
        head = f"{verb} [a-z]+" if verb in ("give", "take") else verb  # these name a player before the card
        pattern = rf"(?<!add )(?<!remove )\b({head}) [^;\n]+(?<!stands)(?=[;\n])"
        text = re.sub(pattern, lambda event, share=share: f"{event[1]} ?" if rng.random() < share else event[0], text)
    return text
