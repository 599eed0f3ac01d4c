"""How sure the order of the ratings is: the range of each place, and which of the first places are settled."""

import math
from collections.abc import Sequence

from dicecourt.tournament.statistics.intervals import Z
from dicecourt.tournament.statistics.ratings import ELO, Fit

ERROR = 0.05
TIE = 1e-4  # Elo; ratings that are closer differ only by the fit's own error
_TRIAL_LEADS = [5 * 2**doublings / ELO for doublings in range(10)]  # from 5 Elo to 2,560


def p_value(lead: float, variance: float) -> float:
    """Return the chance of seeing such a lead where there is none, for a number of games that was fixed beforehand."""
    return math.erfc(lead / math.sqrt(2 * variance)) / 2


def anytime_p_value(lead: float, variance: float) -> float:
    """Return the same for any number of looks, whatever decided when to look.

    Where there is no lead, the likelihood ratio of any trial lead is a martingale, and so is their mean. By Ville's
    inequality, the chance that it ever reaches 1/p is at most p.
    """
    ratios = [math.exp(min(500, trial * (lead - trial / 2) / variance)) for trial in _TRIAL_LEADS]
    return 1 / max(1, sum(ratios) / len(ratios))


def place_ranges(fit: Fit, order: Sequence[int], is_anytime: bool = False) -> list[tuple[int, int]]:
    """Return the best and the worst place that each of these players may truly have among them. The best is first."""
    p_of = anytime_p_value if is_anytime else p_value
    strengths = fit.strengths
    ahead: list[list[float]] = [[] for _ in order]  # for each, the p-values of those who may be surely ahead of it
    behind: list[list[float]] = [[] for _ in order]
    for place, player in enumerate(order):
        variances = fit.variances(player)
        own = strengths[player]
        for lower, other in enumerate(order[place + 1 :], place + 1):
            lead = own - strengths[other]
            if lead * lead > Z * Z * variances[other]:  # no smaller lead can count
                behind[place].append(p := p_of(lead, variances[other]))
                ahead[lower].append(p)
    rivals = len(order) - 1
    best = [1 + _surely_true(each, rivals) for each in ahead]
    worst = [len(order) - _surely_true(each, rivals) for each in behind]
    # If the first few are sure to stay among those places, the rest cannot reach them; and the other way round.
    cuts = [cut for cut in range(1, len(order)) if max(worst[:cut]) <= cut or min(best[cut:]) > cut]
    for cut in cuts:
        worst[:cut] = [min(each, cut) for each in worst[:cut]]
        best[cut:] = [max(each, cut + 1) for each in best[cut:]]
    return list(zip(best, worst, strict=True))


def _surely_true(p_values: list[float], claims: int) -> int:
    """Return how many of so many claims are true at least, with half of ERROR. Any p-value not given is large.

    This is Goeman and Solari's bound: all but the largest set of them that Simes's test cannot reject.
    """
    level = ERROR / 2
    small = sorted([p for p in p_values if p < level], reverse=True)
    doubtful = claims
    for larger, p in enumerate(small, claims - len(small)):
        # Simes's test rejects the k largest p-values through this one if p <= level * (k - larger) / k.
        doubtful = min(doubtful, max(larger, math.ceil(larger * level / (level - p)) - 1))
    return claims - doubtful


def open_pairs(fit: Fit, players: Sequence[int], places: int, margin: float) -> list[tuple[int, int]]:
    """Return each player in the first places with each one below it who may yet be better by over `margin` Elo.

    If a place is given wrongly, then one of the truly first has been put below someone whom it beats by over the
    margin. So the error is shared among the pairs that have one of the truly first.
    """
    places = min(places, len(players) - 1)
    if places < 1:
        return []
    level = ERROR / (places * len(players) - places * (places + 1) // 2)
    strengths = fit.strengths
    tie = TIE / ELO
    last_of_first = sorted([strengths[player] for player in players])[-places]
    found = []
    for player in [player for player in players if strengths[player] > last_of_first - tie]:
        variances = fit.variances(player)
        for other in players:
            lead = strengths[player] - strengths[other]
            if other != player and lead > -tie and anytime_p_value(lead + margin / ELO, variances[other]) > level:
                found.append((player, other))
    return found
