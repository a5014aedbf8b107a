"""What is to be drawn: a model or a fitted classifier, with its names, and a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_matrix, is_frame
from tdlcore._labels import encode_labels
from tdlcore.models.base import Model
from tdlcore.plot.style import PALETTE, literal


@dataclass(frozen=True)
class Subject:
    """A function from points to the labels 0, 1, ..., and what its features and labels are.

    ``f`` is a model, a fitted classifier, or anything else with a ``predict``. ``names`` is
    empty if the features have none.
    """

    f: Any
    names: Sequence[str]
    classes: Sequence[Any]

    @classmethod
    def of(cls, f: Any, X: ArrayLike | None = None, y: ArrayLike | None = None) -> Self:
        """Take the names from a fitted classifier, or else from the sample."""
        if not hasattr(f, "predict") or (hasattr(f, "fit") and not hasattr(f, "classes_")):
            raise ValueError(
                f"f must be a model or a fitted classifier, not {type(f).__name__}"
            )
        columns = [str(name) for name in getattr(X, "columns", ())]
        names = list(getattr(f, "feature_names_in_", columns))
        if is_frame(X) and columns != names:
            raise ValueError(f"X must have the columns {names}, in this order, not {columns}")
        if hasattr(f, "classes_"):
            classes = np.asarray(f.classes_).tolist()
        else:
            classes = list(range(1 + np.max(getattr(f, "outcomes", 1), initial=1)))
            given = [] if y is None else encode_labels(y)[1].tolist()
            if set(given) - set(classes):  # names, in the order in which ``chop`` takes them
                if len(given) != len(classes):
                    raise ValueError(
                        f"y has the classes {given}, but f has {len(classes)} labels"
                    )
                classes = given
        if len(classes) > len(PALETTE):
            raise ValueError(f"at most {len(PALETTE)} classes can be drawn, not {len(classes)}")
        return cls(f, names, classes)

    @property
    def n_features(self) -> int | None:
        """The number of features, if f knows it."""
        return getattr(self.f, "n_features", getattr(self.f, "n_features_in_", None))

    @property
    def legend(self) -> list[str]:
        """The name of each label. A leading space keeps matplotlib from hiding one."""
        if list(map(str, self.classes)) == list(map(str, range(len(self.classes)))):
            return [f"label {c}" for c in self.classes]
        return [
            f" {literal(c)}" if str(c).startswith("_") else literal(c) for c in self.classes
        ]

    @property
    def model(self) -> Any:
        """The model on a fitted classifier's encoded features, or f itself if it is one."""
        return getattr(self.f, "_model", self.f)

    @property
    def planes(self) -> Any:
        """A model with the same planes among the points themselves, if there is one."""
        if not hasattr(self.f, "encoder_"):
            return self.f if isinstance(self.f, Model) else None
        kinds = [feature.kind for feature in self.f.encoder_.features]
        if kinds.count("value") != self.n_features:
            return None
        return replace(self.model, weights=self.model.weights[:, np.equal(kinds, "value")])

    def predict(self, points: np.ndarray) -> np.ndarray:
        """Return the label of each point."""
        if not hasattr(self.f, "classes_"):
            return np.asarray(self.f.predict(points))
        if hasattr(self.f, "feature_names_in_"):
            import pandas as pd  # it was fitted on a DataFrame

            points = pd.DataFrame(points, columns=self.names)
        return self.labels(self.f.predict(points), len(points))

    def labels(self, y: ArrayLike, m: int) -> np.ndarray:
        """Return the label of each of m class names."""
        codes, given = encode_labels(y)
        if len(codes) != m:
            raise ValueError(f"X has {m} rows but y has {len(codes)} labels")
        if unknown := [c for c in given.tolist() if c not in self.classes]:
            raise ValueError(f"y has the class {unknown[0]!r}, but f has only {self.classes}")
        return np.array([self.classes.index(c) for c in given.tolist()], dtype=int)[codes]

    def sample(self, X: ArrayLike, y: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
        """Return finite points and their labels, which without y are those that f gives."""
        points = as_matrix(X, self.n_features)
        if not len(points):
            raise ValueError("X has no rows")
        return points, self.predict(points) if y is None else self.labels(y, len(points))
