"""The public names whose types depend on the game. public_types.pyi tells a type checker what their methods return."""

import lazy_loader

from dicecourt.core.state import State

# A bot for one game should not have to import the other, so these are imported when they are first used.
__getattr__, _, _ = lazy_loader.attach(
    "dicecourt.games",
    submod_attrs={"catalog": ["load_game"], "ireland.view": ["IrelandView"], "switchboard.view": ["SwitchboardView"]},
)


class _OfOneGame(type):
    """The built-in games share one class of state, so `isinstance` asks for the game."""

    game_name: str

    def __instancecheck__(cls, instance: object) -> bool:
        return type(instance) is State and instance.game.name == cls.game_name


class SwitchboardState(State, metaclass=_OfOneGame):
    game_name = "switchboard"


class IrelandState(State, metaclass=_OfOneGame):
    game_name = "ireland"
