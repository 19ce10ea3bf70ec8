"""The `judou` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would wait until the command is done.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["judou", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
