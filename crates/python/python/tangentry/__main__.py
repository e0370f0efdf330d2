"""The `tangentry` command."""

import signal
import sys

from tangentry import _native


def main() -> int:
    """Run the command with this process's arguments, and return its exit status."""
    # Python's own handler would wait for the command to finish.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["tangentry", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
