"""Environments for reinforcement learning. They need the extra `rl`."""

try:
    from dicecourt.rl.single import SingleEnv
    from dicecourt.rl.turn_env import env
    from dicecourt.rl.vector import VectorEnv
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    message = f"dicecourt.rl needs {error.name}: pip install gymnasium pettingzoo"
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["SingleEnv", "VectorEnv", "env"]
