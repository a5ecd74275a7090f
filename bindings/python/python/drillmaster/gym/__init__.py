"""Gymnasium environments as worlds, and scenarios as Gymnasium environments.

Importing this registers `drillmaster/Scenario-v0`, which takes the arguments of `ScenarioEnv`.
"""

import gymnasium

from ._scenario import ScenarioEnv
from ._world import GymWorld

__all__ = ["GymWorld", "ScenarioEnv"]

gymnasium.register("drillmaster/Scenario-v0", "drillmaster.gym:ScenarioEnv")
