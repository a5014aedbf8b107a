"""The three certificates on the shipped data, beside test errors and the slides' bound.

No constant of the list learner or the Occam search was tuned on bank, or on the six tables of
risks.py, which need benchmarks/requirements.txt.
"""

import time

import numpy as np
import pandas as pd
from measure import RESULTS, record
from protocol import shipped
from risks import tables
from threadpoolctl import threadpool_limits

from tdlcore import datasets
from tdlcore.certificates import certify

SEEDS = range(5)


def measure_set(name, data):
    X, y = data
    splits = [certify(X, y, "holdout", random_state=seed) for seed in SEEDS]
    row = {
        "name": name,
        "rows": len(y),
        "guess": y.value_counts(normalize=True).min(),
        "holdout": np.mean([r.bound for r in splits]),
        "holdout_test": np.mean([r.errors / r.rows for r in splits]),
    }
    test = np.isin(np.arange(len(y)), splits[0].held_out)
    for method in ("occam", "vc"):
        start = time.process_time()
        result = certify(X, y, method, random_state=0)
        seconds = time.process_time() - start
        # These methods leave no row unseen, so a second run on 70% gives their test error.
        smaller = certify(X[~test], y[~test], method, random_state=0)
        row |= {
            method: result.bound,
            f"{method}_train": result.errors / result.rows,
            f"{method}_test": 1 - smaller.classifier.score(X[test], y[test]),
            f"{method}_slides": result.slides_bound,
            f"{method}_rules": len(result.classifier.counts_) - 1,
        } | ({"bits": result.bits} if method == "occam" else {})
        print(f"{name}, {method}: {result.bound:.3f} in {seconds:.1f} CPU seconds", flush=True)
    return row


def measure_sets(name, sets):
    with threadpool_limits(1):
        found = pd.DataFrame(map(measure_set, sets, sets.values()))
    found.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.6f", lineterminator="\n")
    return found


def main():
    sets = measure_sets("certificates_by_set", shipped(datasets.names()))
    measure_sets("certificates_untuned", shipped(["bank"]) | tables())
    what = "Mean over the twelve sets at delta = 0.05:"
    rows = [
        (f"{what} hold-out bound, seeds 0 to 4", sets["holdout"].mean(), "at most 0.14"),
        (f"{what} Occam bound", sets["occam"].mean(), "at most 0.175"),
        (f"{what} VC bound", sets["vc"].mean(), "at most 0.40"),
        (f"{what} slides' bound for the same lists", sets["vc_slides"].mean(), "none"),
    ]
    record("certificates", rows)


if __name__ == "__main__":
    main()
