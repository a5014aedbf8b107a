"""Stopping a command at once, with every process that it has started."""

from contextlib import AbstractContextManager, suppress
from typing import Any

from tdlcore._signals import handled_by


def stoppable() -> AbstractContextManager[None]:
    """Make Ctrl-C and SIGTERM end the processes started inside, and raise KeyboardInterrupt."""
    import psutil  # part of the extra [book], whose absence the command line reports

    others = set(psutil.Process().children(recursive=True))

    def stop(*_: Any) -> None:
        for child in set(psutil.Process().children(recursive=True)) - others:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        raise KeyboardInterrupt

    return handled_by(stop)
