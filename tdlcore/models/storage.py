"""The versioned JSON envelope around everything that the package stores."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

FORMAT_VERSION = 3

T = TypeVar("T")


def dumps(kind: str, content: dict[str, Any]) -> str:
    """Return JSON text for ``content``. Floats and integers of any size survive exactly."""
    envelope = {"format": "tdlcore", "version": FORMAT_VERSION, "kind": kind}
    return json.dumps(envelope | content, allow_nan=False)


def envelope(text: str, kind: str = "model") -> dict[str, Any]:
    """Return all that is stored in ``text``, if it is in a format that this release reads."""
    try:
        stored = json.loads(text)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"a stored {kind} is JSON text, and this is not: {error}") from None
    if not isinstance(stored, dict) or stored.pop("format", None) != "tdlcore":
        raise ValueError("this JSON is not a model stored by tdlcore")
    if (version := stored.get("version")) not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"the model has format version {version!r}, and this release of tdlcore "
            f"reads versions 1 to {FORMAT_VERSION}"
        )
    return stored


def loads(text: str, kind: str, build: Callable[[dict[str, Any]], T]) -> T:
    """Check that ``text`` holds a ``kind``, and ``build`` one from its content."""
    stored = envelope(text, kind)
    version = stored.pop("version")
    if (found := stored.pop("kind", None)) != kind:
        raise ValueError(f"this JSON holds a {found}, not a {kind}")
    try:
        return build(_from_version_1(stored) if version == 1 else stored)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"the stored {kind} is incomplete or damaged: {cause}") from error


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 did not record how the training table was written, or what it held."""
    for column in stored["encoder"]["columns"] if "encoder" in stored else ():
        column |= {"spelling": None, "extent": [], "empty_share": float(column["flags_empty"])}
    return stored
