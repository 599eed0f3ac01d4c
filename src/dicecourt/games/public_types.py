"""The public names of each built-in game's state. typed.pyi tells a type checker what their methods return."""

from dicecourt.core.state import BuiltInState, State


class _OfOneGame(type):
    """The built-in games share one class of state, so `isinstance` asks for the game."""

    game_name: str

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, BuiltInState) and instance.game.name == cls.game_name


class SwitchboardState(State, metaclass=_OfOneGame):
    game_name = "switchboard"


class IrelandState(State, metaclass=_OfOneGame):
    game_name = "ireland"
