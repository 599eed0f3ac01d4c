"""A ratio of our figure to a yardstick's, and how it stands to its recorded value and its target."""

from dataclasses import dataclass, field

from tabulate import tabulate

TOLERANCE = 0.2


@dataclass
class Ratio:
    title: str
    game: str
    higher_is_better: bool
    target: float | None
    recorded: float | None
    shows_rate: bool = False
    ours: list[float] = field(default_factory=list)  # a figure for each round
    theirs: list[float] = field(default_factory=list)

    def best(self, figures):
        return max(figures) if self.higher_is_better else min(figures)

    @property
    def value(self):
        """The best round of each side counts, since a busy machine only ever slows them."""
        return self.best(self.ours) / self.best(self.theirs)

    def gain_over(self, reference):
        """Return the share by which the ratio is better than the reference. It is negative if the ratio is worse."""
        return self.value / reference - 1 if self.higher_is_better else 1 - self.value / reference

    @property
    def has_regressed(self):
        return self.recorded is not None and self.gain_over(self.recorded) < -TOLERANCE

    @property
    def misses_target(self):
        return self.target is not None and self.gain_over(self.target) < 0

    def as_extra_info(self):
        each_round = [ours / theirs for ours, theirs in zip(self.ours, self.theirs, strict=True)]
        return {
            "ratio": self.value,
            "ratio_low": min(each_round),
            "ratio_high": max(each_round),
            "ours": self.ours,
            "yardstick": self.theirs,
            "higher_is_better": self.higher_is_better,
            "recorded": self.recorded,
            "target": self.target,
            "misses_target": self.misses_target,
        }

    def __str__(self):
        text = f"{self.value:.3g}"
        if self.shows_rate:
            text += f" ({self.best(self.ours) / 1e6:.2f} M/s)"
        if self.misses_target:
            text += f", **{-self.gain_over(self.target):.0%} {'short' if self.higher_is_better else 'over'}**"
        return text


def table(ratios):
    """Lay the ratios out as a table."""
    games = list(dict.fromkeys(each.game for each in ratios))
    rows = []
    for title in dict.fromkeys(each.title for each in ratios):
        row = {each.game: each for each in ratios if each.title == title}
        targets = "; ".join(dict.fromkeys(f"{each.target:g}" for each in row.values() if each.target is not None))
        bound = "at least" if next(iter(row.values())).higher_is_better else "at most"
        rows.append([title, f"{bound} {targets}" if targets else "none", *[str(row.get(game, "")) for game in games]])
    return tabulate(rows, ["Ratio", "Target", *map(str.title, games)], "github", disable_numparse=True)
