"""Weighs the signals' measures into one score.

Each measure enters twice: against its usual size in the store, and against its size on this person's shortlist. The
score is a weighted sum of these, so each signal's part in it is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semum.recommend.signals.arrays import Array, inverse

LEAST_EXAMPLES = 40
PULL = 20.0  # toward the fixed weights, against the evidence of examples that each weigh 1 or more
STEPS = 60


@dataclass
class Example:
    """The measures of one person's shortlist at some past moment, and which of its items they then took."""

    measures: Array
    taken: Array


@dataclass
class Blend:
    scales: Array
    weights: Array
    examples: int

    @classmethod
    def fixed(cls, weights: Sequence[float]) -> "Blend":
        return cls(np.zeros(len(weights), np.float32), np.array([np.zeros(len(weights)), weights], np.float32), 0)

    def parts(self, measures: Array, shortlist: Array) -> Array:
        """What each measure adds to each item's score. `shortlist` holds the measures of the person's shortlist."""
        parts: Array = (_features(measures, self.scales, shortlist) * self.weights).sum(axis=1)
        return parts

    def learned(self, examples: Sequence[Example]) -> "Blend":
        """The weights under which a softmax over each shortlist best foretells what was taken."""
        if len(examples) < LEAST_EXAMPLES:
            return self
        from scipy.optimize import minimize

        sizes = np.array([len(each.taken) for each in examples])
        starts = np.cumsum(sizes) - sizes
        scales = inverse(np.mean([np.abs(each.measures).mean(axis=0) for each in examples], axis=0))
        features = np.vstack([_features(each.measures, scales, each.measures) for each in examples])
        features = features.reshape(len(features), -1)
        # People who take many items count for more, but not in proportion.
        targets = np.concatenate([each.taken / np.sqrt(each.taken.sum()) for each in examples])
        masses = np.add.reduceat(targets, starts)
        prior, steps = self.weights.ravel(), 1 / np.maximum(features.std(axis=0), 0.1)

        def loss(moves: Array) -> tuple[float, Array]:
            scores = (features @ (prior + moves * steps).astype(np.float32)).astype(float)
            scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
            totals = np.add.reduceat(np.exp(scores), starts)
            errors = np.exp(scores) * np.repeat(masses / totals, sizes) - targets
            value = masses @ np.log(totals) - targets @ scores + PULL * moves @ moves
            return value, errors.astype(np.float32) @ features * steps + 2 * PULL * moves

        moves = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
        return Blend(scales, (prior + moves * steps).astype(np.float32).reshape(2, -1), len(examples))


def _features(measures: Array, scales: Array, shortlist: Array) -> Array:
    own_scales = inverse(np.sqrt(np.square(shortlist).mean(axis=0)))
    features: Array = np.arcsinh(measures[:, None] * np.array([scales, own_scales]))
    return features
