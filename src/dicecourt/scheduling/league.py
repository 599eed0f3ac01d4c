"""A league's schedule: a table's games depend on the seed, the round and who sits there, not on who else entered."""

from dicecourt.scheduling import seeds
from dicecourt.scheduling.schedule import Schedule


class LeagueSchedule(Schedule, frozen=True):
    """Deal `round * table_count + table`, over the field in the order of its labels."""

    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.labels) != self.entrants or list(self.labels) != sorted(set(self.labels)) or self.gauntlet:
            raise ValueError("a league has one label for each entrant, in order, and no gauntlet")

    @property
    def is_drawn(self) -> bool:
        return False

    @property
    def shares_deals(self) -> bool:
        return self.pairing and self.table_count > 1

    def _place_of(self, game: int) -> tuple[int, list[str], int]:
        """Its round, its table's labels in order, and its rotation."""
        deal, rotation = divmod(game, self.seats)
        round_number, table = divmod(deal, self.table_count)
        return round_number, [self.labels[entrant] for entrant in self.seating(table)], rotation

    def game_seed(self, game: int) -> int:
        if self.pairing:
            return seeds.league_round_seed(self.seed, game // self.seats // self.table_count)
        round_number, labels, rotation = self._place_of(game)
        return seeds.game_seed(seeds.league_table_seed(self.seed, round_number, labels), rotation)

    def bot_seeds(self, game: int) -> list[int]:
        round_number, labels, rotation = self._place_of(game)
        table_seed = seeds.league_table_seed(self.seed, round_number, labels)
        return seeds.bot_seeds(table_seed, 0 if self.mirror else rotation, self.seats)
