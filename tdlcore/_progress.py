"""The progress bar of all long work."""

from collections.abc import Iterable
from typing import Any


def progress(steps: Iterable[Any] | None, what: str, total: int | None = None) -> Any:
    """Return a bar that appears after two seconds of work, and only on a terminal."""
    from tqdm import tqdm  # the core loads without it

    return tqdm(steps, desc=what, total=total, delay=2, leave=False, disable=None)
