"""Learn readable behaviors from recordings, and run them.

`learn` finds a tree for recorded tracks, `imitate` for a table of observations and actions, and
`practice` for the reward of a `World`. A `Runtime` runs behaviors with leaves of your own.
`drillmaster.gym` has what needs Gymnasium.
"""

from ._behavior import Behavior
from ._errors import Error, InputError, Interrupted
from ._imitation import imitate
from ._learning import learn, replay, run, score
from ._native import VERSION as __version__
from ._objective import Comparison
from ._policy import Policy
from ._practice import World, evaluate, practice
from ._ray import Ray
from ._recording import Recording
from ._result import Result
from ._runtime import Runtime, Status
from ._vocabulary import Vocabulary

__all__ = [
    "Behavior",
    "Comparison",
    "Error",
    "InputError",
    "Interrupted",
    "Policy",
    "Ray",
    "Recording",
    "Result",
    "Runtime",
    "Status",
    "Vocabulary",
    "World",
    "__version__",
    "evaluate",
    "imitate",
    "learn",
    "practice",
    "replay",
    "run",
    "score",
]
