"""A promise to order: the highest cut-off of a risk score that guarantees a recall."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from tdlcore._errors import Option, OptionError
from tdlcore.certificates.arguments import check_share
from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.result import Certificate
from tdlcore.learn import RiskScoreClassifier


class Order(NamedTuple):
    """At least the share ``recall`` of the rows of one class must be found."""

    name: Any
    recall: float

    @classmethod
    def of(cls, min_recall: Any, classes: list[Any]) -> Self:
        """Check the argument ``min_recall``."""
        if not isinstance(min_recall, Mapping) or len(min_recall) != 1:
            raise ValueError(
                f"min_recall must name one class, as in {{{classes[-1]!r}: 0.9}}, "
                f"not {min_recall!r}"
            )
        ((name, recall),) = min_recall.items()
        if name not in classes:
            raise ValueError(f"min_recall names {name!r}, but the classes are {classes}")
        if len(classes) != 2:
            raise ValueError(f"min_recall needs two classes, and y has {len(classes)}")
        check_share(recall, "min_recall")
        return cls(classes[classes.index(name)], float(recall))

    def check_cases(self, evidence: Evidence, delta: float, holdout: float) -> None:
        """Refuse if even finding every held-out case would not show this recall."""
        needed = math.ceil(math.log(delta) / math.log(self.recall))
        if (found := evidence.units(evidence.y == self.name)) < needed:
            unit = "rows of" if evidence.groups is None else "groups with"
            raise OptionError(
                Option("min_recall"),
                f"={self.recall} at delta={delta} needs at least {needed:,} held-out "
                f"{unit} the class {self.name!r}, and there are {found:,}. That takes about "
                f"{math.ceil(needed / holdout):,} in all: bring more, raise ",
                Option("holdout"),
                ", or ask for a lower recall",
            )

    def certificate(
        self, score: RiskScoreClassifier, evidence: Evidence, delta: float
    ) -> Certificate:
        """Go down the bands until the bound on the misses is low enough, and certify that.

        The recall that is stated is the one ordered. The bound at the chosen cut-off is often
        higher, but it was picked for being high, and so it would not be valid.
        """
        own = score.classes_.tolist().index(self.name)
        risk = score.predict_proba(evidence.X)[:, own]
        cases = evidence.y == self.name
        cutoffs = np.sort(score.probabilities_[:, own])[::-1].tolist()
        enough = (
            c for c in cutoffs if evidence.at_least(risk >= c, cases, delta) >= self.recall
        )
        cutoff = next(enough, cutoffs[-1])  # the lowest flags every row, and so misses none
        found = evidence.certificate(score.with_cutoff(cutoff), "holdout", delta, len(cutoffs))
        recall = {**(found.recall or {}), self.name: self.recall}
        return replace(found, recall=recall, ordered=self.name)
