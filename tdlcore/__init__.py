"""Threshold decision lists: models, learners, bounds and guarantees.

The package has two halves. Each part imports only from those named before it.

* Theory, on arrays: ``models``, ``bounds``, ``boolean``, ``exact``, ``algorithms`` and
  ``experiments``.
* Tables, with named columns and classes: ``tables``, ``datasets``, ``learn`` and
  ``certificates``.

``report``, ``book`` and ``cli`` turn these into pages and commands.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tdlcore._resources import VERSION

if TYPE_CHECKING:
    from tdlcore import (
        boolean,
        bounds,
        certificates,
        datasets,
        exact,
        experiments,
        learn,
        models,
    )
    from tdlcore.certificates import certify
    from tdlcore.learn import (
        DecisionListClassifier,
        MultilevelClassifier,
        RiskScoreClassifier,
        TreeClassifier,
        chop,
    )
    from tdlcore.models import DecisionList

__version__ = VERSION

__all__ = [
    "DecisionList",
    "DecisionListClassifier",
    "MultilevelClassifier",
    "RiskScoreClassifier",
    "TreeClassifier",
    "boolean",
    "bounds",
    "certificates",
    "certify",
    "chop",
    "datasets",
    "exact",
    "experiments",
    "learn",
    "models",
]


def __getattr__(name: str) -> Any:
    """Load a public name when it is first used, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'tdlcore' has no attribute {name!r}")
    if name in ("certify", "DecisionList", "chop") or name.endswith("Classifier"):
        home = {"certify": "certificates", "DecisionList": "models"}.get(name, "learn")
        return getattr(import_module(f"tdlcore.{home}"), name)
    return import_module(f"tdlcore.{name}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
