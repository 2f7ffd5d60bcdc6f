"""The `shiai` command."""

import contextlib
import signal
import sys
import warnings

from shiai import _native


def main() -> int:
    """Run the command with this process's arguments, and return its exit status."""
    # Python's own handler would only act once the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    # The command writes to the descriptor itself, and an agent's print() must not mix with that.
    with contextlib.redirect_stdout(sys.stderr):
        return _native.run_command(["shiai", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
