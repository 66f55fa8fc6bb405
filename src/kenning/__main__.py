"""The process that runs one command."""

import gc
import os
import sys
from typing import NoReturn

_INTERRUPTED = 130


def main() -> NoReturn:
    """The entry point."""
    gc.set_threshold(200_000, 50, 50)  # Imports and commands make millions of small objects, and few cycles.
    try:
        code = _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    from threading import active_count

    if active_count() == 1:
        os._exit(code)  # All is flushed and closed, and taking the interpreter apart would slow a short command.
    sys.exit(code)


def _run() -> int:
    """The imports are here so that an interrupt during them prints no traceback."""
    from kenning.interfaces.cli import run
    from kenning.interfaces.streams import use_utf8
    from kenning.model.errors import KenningError

    use_utf8()
    try:
        return run(sys.argv[1:])
    except KenningError as error:  # The help or an error could not be printed either.
        return error.exit_code


if __name__ == "__main__":
    main()
