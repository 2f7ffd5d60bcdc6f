"""Environments for one agent. Importing this registers them with Gymnasium, if it is installed."""

from importlib.util import find_spec

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "shiai/Riichi-v0",
        entry_point="shiai.riichi.gymnasium:RiichiGymEnv",
        vector_entry_point="shiai.riichi.gymnasium:RiichiVectorEnv",
    )
