"""The `drillmaster` command."""

import signal
import sys
from contextlib import ExitStack, redirect_stdout

from . import _native
from ._ray import Farm, Ray, open_farm
from ._tasks import LearningTask


def main() -> int:
    """Runs the program with this process's arguments, and gives its exit code."""
    # The program has its own ways to stop, and expects the usual ones beneath them.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    words = sys.argv[1:]
    with ExitStack() as stack:

        def connect(address: str, actors: int | None) -> Farm:
            # Ray prints its news, and standard output is for the result.
            stack.enter_context(redirect_stdout(sys.stderr))
            return stack.enter_context(open_farm(Ray(address, actors), LearningTask(words)))

        # -P keeps a folder named `drillmaster` in the user's own from being imported.
        launcher = [sys.executable, "-P", "-m", "drillmaster"]
        return _native.main(["drillmaster", *words], launcher, connect)


if __name__ == "__main__":
    sys.exit(main())
