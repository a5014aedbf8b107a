"""Step 4, prune: remove the terms, and then the weights, that the others can make up for."""

import numpy as np

from tdlcore.learn.fitting.descent import Objective
from tdlcore.learn.fitting.soft_lists import Lists, join, loss

_HEAT = 0.4  # of the descents here: a hotter one would undo the search's fine work
_EFFORT = 0.4  # they start near their goal, and more steps gain nothing
# A term must save the first share of the cost or, on a large sample, only the second share
# and about one error.
_TERM_SHARES = (0.007, 0.002)
_ONE_ERROR = 0.5
_WEIGHT_PRICE = 0.06  # a weight must save this much, a tenth of the least loss of an error,
_WEIGHT_SHARE = 5e-5  # and on a large sample this share of the cost as well
_BUDGETS = 0.7 ** np.arange(9)  # the shares of its weights that a list is refitted with

# Many slight weights can matter together. So dropping them may give up only this share of what
# the list has gained over no rule at all, and add only this share to its cost.
_SHARE_OF_GAIN = 0.01
_SHARE_OF_COST = 0.2

# If cross-validation chose a firm lasso, few features matter. A weight must then save more
# than an idle one does by fitting noise, which in logistic regression is 1/2 on average.
_FIRM_LASSO = 0.01  # in units of the root of the sample's size
_NOISE_GAIN = 0.7
_SHARE_OF_GAIN_IF_FEW = 0.03  # but on very noisy labels, true weights save little too


def drop_terms(best: Lists, objective: Objective) -> Lists:
    """Drop a term and refit the others, for as long as the cost hardly rises."""
    while best.length > 1:
        cost = objective.cost(best)[0]
        allowed = cost + min(_TERM_SHARES[0] * cost, _TERM_SHARES[1] * cost + _ONE_ERROR)
        if _few_features_matter(objective):
            allowed += _NOISE_GAIN * best.weight_counts[0] / best.length
        options = best.without_each_term()
        two_best = options.pick(objective.cost(options).argsort()[:2])
        if objective.cost(two_best)[0] > cost:  # the term did something: let the others try
            refitted = objective.descend(two_best, heat=_HEAT, effort=_EFFORT)
            two_best = join(two_best, refitted)
        shorter = objective.cheapest(two_best)
        if objective.cost(shorter)[0] > allowed:
            break
        best = shorter
    return best


def drop_weights(best: Lists, objective: Objective) -> Lists:
    """Refit with fewer and fewer weights, and keep the list whose weights earn their place."""
    budgets = np.unique(np.ceil(max(1, best.weight_counts[0]) * _BUDGETS).astype(int))
    copies = best.pick([0] * len(budgets))
    lighter = objective.descend(copies, max_weights=budgets, heat=_HEAT, effort=_EFFORT)
    lists = join(best, lighter)
    costs = objective.cost(lists)
    least = costs.min()
    price = _NOISE_GAIN if _few_features_matter(objective) else _WEIGHT_PRICE
    priced = costs + (price + _WEIGHT_SHARE * least) * lists.weight_counts
    priced[costs > least + _affordable(least, objective)] = np.inf
    return lists.pick([priced.argmin()])


def _affordable(cost: float, objective: Objective) -> float:
    """Return how far all the dropped weights together may raise this cost."""
    cost_of_no_rule = objective.descent.rows.size * loss(np.zeros(1))[0]
    gain = max(0, cost_of_no_rule - cost)
    share = _SHARE_OF_GAIN_IF_FEW if _few_features_matter(objective) else _SHARE_OF_GAIN
    return min(share * gain, _SHARE_OF_COST * cost + _WEIGHT_PRICE)


def _few_features_matter(objective: Objective) -> bool:
    return objective.penalty.lasso > _FIRM_LASSO * objective.descent.rows.size**0.5
