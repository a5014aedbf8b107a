"""What a user should be told beside a guarantee."""

from collections.abc import Iterator

from tdlcore.certificates.result import Certificate
from tdlcore.learn.text import quote


def on_worth(result: Certificate) -> Iterator[str]:
    """Yield sentences if the guarantee is true, but of little use."""
    if result.ordered is not None:
        if len(set(result.classifier.rule_classes_)) == 1:
            yield "Only flagging every row guarantees this recall."
        return
    if len(getattr(result.classifier, "counts_", ())) == 1:
        yield "No rule at all is best here: every row gets the same class."
        return
    # A card with a cut-off of its own gives up errors on purpose, to find more cases.
    counts_errors = getattr(result.classifier, "cutoff_", None) is None
    if counts_errors and result.bound >= result.majority_error:
        yield "The bound does not show that the rules beat that guess."
    if unfound := [quote(name) for name, least in (result.recall or {}).items() if not least]:
        yield f"Nothing shows that the rules find any row that is {' or '.join(unfound)}."
