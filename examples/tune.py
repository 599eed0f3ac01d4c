"""Has Optuna search for the best value of a bot's parameter.

    pip install optuna && python examples/tune.py

Every trial plays the same seed, so all of them meet the same dice, and is scored with the luck taken out, so that it
needs fewer games. For real work, use hundreds of games and dozens of trials.
"""

import optuna

from dicecourt import Action, Bot, IrelandView, run_tournament


class Tourist(Bot):
    """Heads for its nearest town, in this share of its moves."""

    def __init__(self, care: float = 1.0) -> None:
        self.care = care

    def choose(self, view: IrelandView) -> Action:
        moves = {action: action.square for action in view.legal if action.verb == "move" and action.square}
        if not moves or self.rng.random() > self.care:
            return self.rng.choice(view.legal)
        goals = view.hand or view.ports[1:]
        return min(moves, key=lambda move: min(view.distance(moves[move], goal) for goal in goals if goal))


def score(parameters: dict[str, float], seed: int) -> float:
    results = run_tournament(
        "ireland", [(Tourist, parameters), "greedy"], games=40, seed=seed, jobs=1, strict=True, adjust_luck=True
    )
    return next(row.adjusted_score or 0 for row in results.standings if row.name != "greedy")


if __name__ == "__main__":
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(lambda trial: score({"care": trial.suggest_float("care", 0.5, 1)}, seed=7), n_trials=8)
    # The best trial's score is too high on average, since it was picked for being the best, so use another seed.
    for parameters in ({"care": 0.5}, study.best_params):
        print(f"{parameters} scores {score(parameters, seed=8):.3f}")
