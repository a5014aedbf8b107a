"""Threshold decision lists: models, learners, bounds and guarantees.

The package has two halves. Each part imports only from those named before it.

* The core, on arrays: ``models``, ``bounds``, ``boolean``, ``exact``, ``algorithms``,
  ``experiments`` and ``plot``. It loads with NumPy and SciPy alone.
* Tables, with named columns and classes: ``tables``, ``datasets``, ``learn`` and
  ``certificates``.

``report``, ``book`` and ``cli`` turn these into pages and commands.
"""

from typing import TYPE_CHECKING

from tdlcore._lazy import lazy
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
        plot,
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
    "plot",
]

__getattr__, __dir__ = lazy(
    globals(),
    {name: "learn" for name in __all__ if name.endswith("Classifier")}
    | {"chop": "learn", "certify": "certificates", "DecisionList": "models"},
)
