"""Paying in bits: the binomial tail, inverted at ``delta / 2^bits`` on all the rows."""

from dataclasses import replace

from tdlcore import bounds
from tdlcore.certificates.occam.code import declared_columns, decode_rules, weights_on
from tdlcore.certificates.occam.search import search_code
from tdlcore.certificates.result import Certificate
from tdlcore.certificates.task import Task
from tdlcore.models import DecisionList
from tdlcore.tables.encoding import Encoder


def occam_certificate(task: Task, delta: float) -> Certificate:
    """Search for a codeword, and certify the classifier that is decoded from its bits."""
    code = search_code(
        task.table,
        task.labels,
        delta=delta,
        max_terms=task.max_terms,
        max_features=task.max_features,
        seed=task.split.seed,
    )
    encoder, f, _ = decode_rules(code, declared_columns(task.table))
    encoder, f = _with_categories(encoder, f, seen=task.encoder)
    model = task.estimator()._take(encoder, f, task.table, task.y, len(encoder.features))
    result = task.count_errors(model, "occam", delta)
    bound = bounds.binomial_tail_inverse(result.errors, result.rows, delta, bits=len(code))
    return replace(result, bound=bound, code=code)


def _with_categories(
    encoder: Encoder, f: DecisionList, seen: Encoder
) -> tuple[Encoder, DecisionList]:
    """Return the same classifier with all the categories seen, the new ones at weight 0.

    A reader of new files needs them: a model that knew only "aa" would take "AA" for it. It
    needs the columns' spellings too. Neither changes the class of any row of a table.
    """
    pairs = zip(encoder.columns, seen.columns)
    wide = Encoder(
        tuple(
            replace(full, fill=ours.fill, flags_empty=ours.flags_empty) for ours, full in pairs
        )
    )
    return wide, DecisionList(weights_on(wide, f, encoder), f.thresholds, f.labels)
