"""Short lists, risk scores and parallel planes, fitted to noisy data.

Begin at ``lists.fit_list``. It prepares ``training_rows``, finds planes in one of two ways,
and ends with ``rounding`` and ``tidying``. Both ways lower a cost that ``soft_lists`` defines.

* If a test may use every feature: ``choosing``, ``improving`` and ``pruning``, by ``descent``.
* If the weights are limited: the search in ``budget``, by ``moves`` and ``newton``.

The second search, on yes/no conditions, also gives lists of ``points``, and ``risks``.

Begin at ``multilevel.fit_multilevel`` for parallel planes. It takes ``directions`` from a
search, and the best ``levels`` along each from a dynamic programme.

They share ``decimals``, ``thresholds`` and a guard against ``heavy_rows``. Most constants here
were set by measuring accuracy on the shipped data sets, and none follows from a theorem.
"""
