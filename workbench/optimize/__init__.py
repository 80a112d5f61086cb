"""Bayesian optimisation from noisy batches of matches, and the parameter space that it searches.

It seeks the point nearest to an anchor at which every goal is met. The anchor is the player that the search
begins from or, in a ladder, the nearest rung so far. The goals are constraints, and the distance is the
objective. So it maximises the probability of feasibility until some point is probably feasible, and then the
constrained expected improvement in distance. The code calls that probability a "chance". A design that
minimises or maximises a metric has that as its objective, in place of the distance.

The first batches are played at the anchor, around it and all over the space. After that, one iteration of
`Optimizer.incumbents` goes as follows:

1. observations.py has every batch so far, and fits a `Surrogate` to the metric of each goal (surrogate.py).
   That is a `GaussianProcess` (gaussian_process.py) behind a link function.
2. acquisition.py turns their posteriors into the chance of meeting every goal, and an expected loss.
3. candidates.py maximises that over the space with an evolution strategy, which plays no match.
4. optimizer.py yields the best candidate as the `Incumbent`, then picks the next points and batch sizes.
5. observations.py plays them.

The caller decides when to stop, and confirms the answer on fresh seeds (features/design/tuning.py).

distributions.py has a class for each kind of parameter, which sweeps and sensitivity use too. search_space.py
joins some of them into points, over any knobs of a matchup: those of A, of B and of the rules.
"""
