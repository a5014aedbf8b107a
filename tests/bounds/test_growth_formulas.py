"""Growth bounds against the reference values and plain integer arithmetic."""

import itertools
import math
from functools import partial

import numpy as np
import pytest

from tdlcore import bounds
from tdlcore.bounds import binomial_sum, list_growth, multilevel_growth, refuted

FORMS = {
    "cover_exact": lambda m, n, s, **log: bounds.threshold_growth(m, n, **log),
    "cover_closed_form": lambda m, n, s, **log: bounds.threshold_growth(
        m, n, method="published", **log
    ),
    "tdl_product_exact": list_growth,
    "tdl_as_printed": partial(list_growth, method="published"),
    "anthony_as_printed": partial(multilevel_growth, method="published"),
    "anthony_sm_minus_1": partial(multilevel_growth, method="planes"),
    "oam_doubled": partial(multilevel_growth, method="orderings"),
}
FALSE = {
    "oam_as_printed": refuted.false_olafsson_formula,
    "ngom_as_printed_FALSE": refuted.false_ngom_formula,
}


def phi(total, d):
    return sum(math.comb(total, i) for i in range(d + 1))


def test_reference_values(reference):
    for name, form in reference["growth_bounds"].items():
        for row in form["values"]:
            value = (FORMS | FALSE)[name](row["m"], row["n"], row["s"])
            if isinstance(row["value"], int):
                assert type(value) is int and value == row["value"]
            else:
                assert value == pytest.approx(float(row["value"]), rel=1e-13)
            if name in FORMS:
                logarithm = FORMS[name](row["m"], row["n"], row["s"], log=True)
                assert logarithm == pytest.approx(math.log(float(row["value"])), rel=1e-13)


def test_binomial_sums_and_their_logarithms():
    cases = list(itertools.product(range(60), repeat=2))
    cases += itertools.product([700, 1500, 10**12, 10**24], [1, 19, 20, 21, 350, 751])
    for total, d in cases:
        expected = phi(total, d)
        assert binomial_sum(total, d) == expected
        assert binomial_sum(total, d, log=True) == pytest.approx(math.log(expected), rel=1e-14)


@pytest.mark.parametrize("m", [10**3, 10**6, 10**12])
def test_logarithms_match_integers_for_large_m(m):
    planes = 2 * phi(10 * m - 1, 39)
    orderings = 2 * phi(m - 1, 10) * phi(math.comb(m, 2) - 1, 29)
    for function, method, value in [
        (multilevel_growth, "orderings", orderings),
        (multilevel_growth, "best", min(planes, orderings)),
        (list_growth, "product", (4 * phi(m - 1, 30)) ** 10),
        (list_growth, "network", (2 * phi(m - 1, 30)) ** 10 * 2 * phi(m - 1, 10)),
    ]:
        assert function(np.array([m]), np.int8(30), 10, method=method).tolist() == [value]
        logarithm = function(float(m), 30, 10, method=method, log=True)
        assert logarithm == pytest.approx(math.log(value), rel=1e-14)


def test_list_bounds_keep_their_order():
    for n, s, extra in itertools.product([1, 2, 7, 29], [1, 2, 7, 29], [0, 100, 10**6]):
        size = partial(list_growth, n * s + 2 * s + 1 + extra, n, s, log=True)
        assert size() < size(method="published") < size(method="baum_haussler")
        assert size() < size(method="network") < size(method="baum_haussler")


def test_one_point_has_two_labellings():
    assert multilevel_growth(1, 3, 1) == bounds.threshold_growth(1, 3) == 2


def test_vc_dimension_bounds(reference):
    for key, pair in reference["counterexamples_and_checks"]["vc_bounds"].items():
        n, s = (int(part[2:]) for part in key.split(","))
        assert list(bounds.multilevel_vc_dimension(n, s)) == pair
    for n, s in itertools.product(range(1, 7), repeat=2):
        first = next(m for m in itertools.count(1) if multilevel_growth(m, n, s) < 2**m)
        assert bounds.multilevel_vc_dimension(n, s)[1] == first - 1


def test_false_formulas_cannot_pass_for_bounds():
    names = [name for name in vars(refuted) if name.endswith("formula")]
    assert len(names) == 3
    assert all(name.startswith("false_") and not hasattr(bounds, name) for name in names)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: list_growth(3, 3, 1, method="published"), "m > n"),
        (lambda: list_growth(6, 1, 2, method="baum_haussler"), r"m >= ns \+ 2s \+ 1"),
        (lambda: list_growth(10**6, 30, 10, method="published"), "log=True"),
        (lambda: list_growth(10**12, 10**4, 10**4), "log=True"),
        (lambda: list_growth(5, 2, 0), "s >= 1"),
        (lambda: list_growth([5, 5.5], 2, 1), "whole number m"),
        (lambda: multilevel_growth(1, 2, 1, method="orderings"), "m >= 2"),
        (lambda: multilevel_growth(5, 2, 1, method="ngom"), "method must be .* or .swaps."),
        (lambda: binomial_sum(5, -1), "d >= 0"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
