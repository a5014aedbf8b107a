"""A report: certified rules for a file, and what is to be said of them.

This module makes the choices and finds the numbers. The words are in ``report.html.jinja``.
"""

import re
import shlex
import textwrap
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tdlcore._checks import check_count, check_share
from tdlcore._errors import Option, OptionError, joined, listed
from tdlcore._publishing import check_place, publish
from tdlcore._resources import VERSION
from tdlcore.certificates import Certificate
from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.holdout import Split
from tdlcore.certificates.methods import certify_split
from tdlcore.certificates.result import at_least, at_most, confidence
from tdlcore.learn import DecisionListClassifier, RiskScoreClassifier, text
from tdlcore.learn.risk_score import percent, rarest
from tdlcore.models.text import counted
from tdlcore.report import Request, seen, source, stored
from tdlcore.report.comparison import Comparison, Drift, clearest_drift, compare
from tdlcore.report.predicting import predictions
from tdlcore.report.source import Source
from tdlcore.report.words import amount, quoted
from tdlcore.tables.cells import fold
from tdlcore.tables.encoding import Encoder
from tdlcore.tables.reading import as_trained
from tdlcore.tables.writing import as_csv

FILES = tuple(map(Path, ("report.html", "model.json", "model.sql", "predictions.csv")))

# The usual limits. With two classes, the rules then fit on a first screen.
_CONDITIONS_PER_CLASS = 4
_CONDITIONS_OF_A_CARD = 6
# A cut-off at the average risk makes the share found exceed that of false alarms by the most.
# Ours is this multiple of it, so that a card which has found nothing flags nobody.
_ABOVE_AVERAGE = 1.1


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The certified rules for a file. They are in the ``form`` points, score or linear.

    Every choice that shapes them is made on the rows that the split does not hold out.
    ``positive`` is the rarest class or the one that the user named, and ``seeks`` says that
    finding it matters more than errors.
    """

    request: Request
    source: Source
    split: Split
    positive: Any
    seeks: bool
    form: str
    day: date

    @classmethod
    def of(cls, request: Request, table: Source | None = None) -> Self:
        """Read and split the rows, and settle what is looked for, and with what rules."""
        _check(request)
        table = table or source.read(request)
        rng = np.random.default_rng(request.seed)
        split = Split.draw(len(table.y), table.groups, request.holdout, rng)
        if request.form == "score" and (classes := table.y.unique().tolist())[2:]:
            raise ValueError(
                "a risk score or a least recall needs two classes, but the target has "
                f"{len(classes)}: {listed(classes)}"
            )
        X, y = table.X[~split.held_out], table.y[~split.held_out]
        sizes = y.value_counts().sort_index()
        if len(sizes) < 2:  # there is nothing to learn, but the other class is to be found
            sizes = sizes.reindex(np.unique(table.y), fill_value=0)
        positive = _positive_class(sizes, request.positive)
        asked = request.form == "score" or request.positive != ""
        seeks = len(sizes) == 2 and (asked or _list_would_miss(X, y, positive, request))
        form = request.form
        if form == "auto":
            form = "score" if seeks and sizes[positive] else "points"
        return cls(request, table, split, positive, seeks, form, date.today())

    @cached_property
    def result(self) -> Certificate:
        """The model with its guarantees."""
        return self._certified(self.source.X, self.source.y, self.split)

    @property
    def model(self) -> Any:
        """The fitted classifier."""
        return self.result.classifier

    def _certified(self, X: pd.DataFrame, y: pd.Series, split: Split) -> Certificate:
        request, known = self.request, y[~split.held_out]
        estimator: Any = _list_of_points(known, request)
        if self.form == "linear":
            estimator = DecisionListClassifier(request.max_terms, request.max_features)
        elif self.form == "score":
            conditions = request.conditions or _CONDITIONS_OF_A_CARD
            cutoff = min(1, _ABOVE_AVERAGE * float((known == self.positive).mean()))
            estimator = RiskScoreClassifier(conditions, positive=self.positive, cutoff=cutoff)
        settings = request.method, request.delta, estimator, request.min_recall
        return certify_split(X, y.to_numpy(), split, *settings)

    @cached_property
    def counted(self) -> Evidence:
        """The rows on which the certificate counts: those held out, or else all."""
        rows = Evidence(self.source.X, self.source.y.to_numpy(), self.source.groups)
        return rows.take(self.split.held_out) if self.result.held_out else rows

    @cached_property
    def said(self) -> np.ndarray:
        """The class that the rules give to each of those rows."""
        return self.model.predict(self.counted.X)

    def share(self, marked: np.ndarray, among: np.ndarray | None = None) -> float:
        """Return the share of the counted rows, or of some of them, that is marked."""
        return self.counted.share(marked, np.ones_like(marked) if among is None else among)

    @cached_property
    def guess(self) -> Any:
        """The largest class among the counted rows."""
        return max(
            np.unique(self.counted.y).tolist(), key=lambda c: self.share(self.counted.y == c)
        )

    @cached_property
    def classes(self) -> list[Any]:
        """All the classes, with the positive one first."""
        return sorted(np.unique(self.source.y).tolist(), key=lambda c: c != self.positive)

    @property
    def false_alarms(self) -> float:
        """The bound on the share of the other rows that are taken for the positive class."""
        if len(self.classes) == 2 and self.result.recall:
            return 1 - self.result.recall[self.classes[1]]
        others = self.counted.y != self.positive
        return self.counted.at_most(self.said == self.positive, others, self.result.delta)

    @cached_property
    def drift(self) -> Drift | None:
        """The latest rows, by some column of dates, if the rules do clearly worse on them."""
        table = self.counted.X.join(self.source.unused)
        cases = self.counted.y == self.positive
        trials = []
        for name, days in table.select_dtypes("datetime").dropna(axis=1, how="all").items():
            kinds = {"cases": cases} if self.seeks else {"rows": np.ones_like(cases)}
            if self.seeks and name not in self.model.used_columns_:  # or they are meant to rise
                kinds["others"] = ~cases
            trials += [(days, kind, among) for kind, among in kinds.items()]
        return clearest_drift(
            trials, self.counted, self.said != self.counted.y, self.result.delta
        )

    @cached_property
    def comparison(self) -> Comparison:
        """The rules beside the usual alternatives.

        If the certificate held nothing out, its method is run again on the training rows.
        """
        X, y, (held_out, groups, seed) = self.source.X, self.source.y, self.split
        model = self.model
        if not self.result.held_out:
            known = None if groups is None else pd.factorize(groups[~held_out])[0]
            rng = np.random.default_rng(seed)
            inner = Split.draw(int((~held_out).sum()), known, self.request.holdout, rng)
            model = self._certified(X[~held_out], y[~held_out], inner).classifier
        return compare(
            model, X, y.to_numpy(), self.split, self.positive if self.seeks else None
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        """All the file's rows, with a label or without, as ``predict`` reads them."""
        return as_trained(self.source.grid, self.model)

    @cached_property
    def model_json(self) -> str:
        """The text of ``model.json``."""
        result, table, classes = self.result, self.source, self.model.classes_.tolist()
        labelled = self.rows.loc[table.lines].assign(**{str(table.y.name): table.y.to_numpy()})
        id_column = ""
        if self.request.id:
            ids = source.text_in(table.grid, self.request.id, "id")
            labelled[id_column := str(ids.name)] = ids
        promise = stored.Promise(
            day=str(self.day),
            file=table.path.name,
            target=str(table.y.name),
            id=id_column,
            groups=table.grouped_by,
            delta=result.delta,
            bound=result.bound,
            recall=[result.recall[c] for c in classes] if result.recall else [],
            precision=[result.precision[c] for c in classes] if result.precision else [],
            positive=self.positive,
            accept=list(self.request.accept),
            seen=seen.remember(
                labelled, str(table.y.name), self.model.used_columns_, id_column, table.groups
            ),
        )
        return stored.dumps(self.model, promise)

    @property
    def options(self) -> dict[str, str]:
        """How the file was read, as far as ``predict`` must be told."""
        layout = self.request.layout._replace(
            sheet=self.source.grid.source.get("sheet", ""), missing=""
        )
        return {name: value for name, value in layout._asdict().items() if value}

    @property
    def command(self) -> str:
        """The command that applies these rules, and no later ones, in the report's folder."""
        options = self.options | {
            "id": self.request.id,
            "fingerprint": stored.fingerprint(self.model_json),
        }
        flags = [
            f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value
        ]
        file = re.sub("^-", "./-", self.source.path.name)
        return shlex.join(
            ["tdlcore", "predict", "model.json", file, *flags, "--out", "new_predictions.csv"]
        )

    @cached_property
    def _template(self) -> Any:
        environment = Environment(
            loader=PackageLoader(__package__, ""),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        filters = at_least, at_most, confidence, percent, counted, quoted, joined, repr
        environment.filters |= {f.__name__: f for f in filters}
        names = dict(report=self, amount=amount, text=text, Encoder=Encoder, version=VERSION)
        return environment.get_template("report.html.jinja").make_module(names)

    @property
    def headline(self) -> list[str]:
        """The paragraphs of the first section, as plain text."""
        paragraphs = (
            Markup(part).striptags() for part in self._template.verdict().split("</p>")
        )
        return list(filter(None, paragraphs))

    @property
    def warnings(self) -> list[str]:
        """What is odd about the rows with no label. They are new rows to the rules."""
        grid = self.source.grid
        if not len(unlabelled := grid.lines.drop(self.source.lines)):
            return []
        new = as_trained(grid.only(unlabelled), self.model, whole=False)
        return [f"Among the rows with no label: {line}" for line in new.attrs["warnings"]]

    def save(self, out: Path) -> Path | None:
        """Write the report's files into a folder. Return where any earlier ones have gone."""
        check_place(out, FILES, [self.source.path])
        table = predictions(
            self.model, self.rows, self.source.grid, self.request.id, self.positive
        )
        texts = self._template.page(), self.model_json, self.model.export_sql() + "\n"
        contents = [*map(str.encode, texts), as_csv(table)]
        return publish(dict(zip(FILES, contents)), out, out / "earlier" / "report")

    def _repr_html_(self) -> str:
        return str(self._template.fragment())

    def __repr__(self) -> str:
        paragraphs = (textwrap.fill(paragraph, 88) for paragraph in self.headline)
        return "\n\n".join([*paragraphs, self.model.export_text()])


def _check(request: Request) -> None:
    check_share(request.holdout, "holdout")
    check_share(request.delta, "delta")
    check_count(request.conditions, "conditions", optional=True)
    check_count(request.seed, "seed", least=0)
    rules = Option("rules")
    if request.min_recall is not None:
        check_share(request.min_recall, "min_recall")
    if request.min_recall is not None and request.form != "score":
        raise OptionError(
            Option("min_recall"), " needs a score: set ", rules, " to that or to auto"
        )
    if request.conditions and request.form == "linear":
        raise OptionError(
            Option("conditions"), " must not be given for linear rules, which have none"
        )
    if request.method != "holdout" and request.form != "linear":
        raise ValueError(f"the method {request.method} finds only linear rules: use holdout")


def _positive_class(sizes: pd.Series, name: str) -> Any:
    """Return the class that the user names, in another case if need be, or else the rarest."""
    classes = sizes.index.tolist()
    if not name:
        return classes[rarest(sizes.to_numpy())]
    for spelt in (str, fold):
        if named := [c for c in classes if spelt(c) == spelt(name)]:
            return named[0]
    raise OptionError(Option("positive"), f" must be one of {listed(classes)}, not {name!r}")


def _list_of_points(y: pd.Series, request: Request) -> DecisionListClassifier:
    classes = max(2, y.nunique())
    conditions = request.conditions or _CONDITIONS_PER_CLASS * classes
    return DecisionListClassifier(2 * classes, max_weights=conditions, tests="points")


def _list_would_miss(X: pd.DataFrame, y: pd.Series, positive: Any, request: Request) -> bool:
    """Say whether a list, which only counts its errors, would miss too much of a rarer class.

    It may miss half of a class that has half of the rows. That falls evenly to nothing for a
    class with a quarter of them.
    """
    cases = y == positive
    allowed = 2 * cases.mean() - 1 / 2
    if not allowed > 0:
        return True
    return bool(
        (_list_of_points(y, request).fit(X, y).predict(X[cases]) != positive).mean() > allowed
    )
