"""The errors that a user can cause. Each has a message fit to show as it is."""


class DicecourtError(Exception):
    """Wrong usage or unreadable input."""

    exit_status = 2


class RuleError(DicecourtError, ValueError):
    """An event or header that breaks a numbered rule. `word` is the part of the line to point at."""

    def __init__(self, rule: str, message: str, word: str = "") -> None:
        super().__init__(rule, message, word)
        self.rule = rule
        self.message = message
        self.word = word

    def __str__(self) -> str:
        return f"{self.rule} {self.message}"


class ForfeitError(DicecourtError):
    """A bot forfeited, and the run was `strict`."""

    exit_status = 1


class JudgeError(DicecourtError):
    """An author's judge is at fault, and not the game, a bot or a record."""


class HostError(DicecourtError):
    """The machine has run out of something, which is no bot's fault."""

    def __str__(self) -> str:
        return (
            f"this machine cannot start another process: {self.args[0]}; "
            "use fewer --jobs, or raise its limits on open files, processes or memory"
        )


class DicecourtWarning(UserWarning):
    """Something was skipped or adjusted, and the work goes on."""


def cause(error: BaseException) -> str:
    """Describe in one line an exception from someone else's code."""
    if isinstance(error, DicecourtError):
        return str(error)
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        text = ""
    first_line = text.partition("\n")[0][:300]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__
