"""The strategies that Piao and Breslin compared, and the contrasts behind their findings."""

from collections.abc import Sequence
from itertools import product

WEIGHTINGS = ("cf", "cf-idf")
DECAYS = ("none", "window", "orlandi", "ahmed", "ahmed-alpha", "abel")
SINGLE = ("category", "class", "property")
COMBINED = ("category,class", "category,property", "class,property", "category,class,property")
EXTENSIONS = ("none", *SINGLE, *COMBINED)


def name(weighting: str, decay: str, extend: str) -> str:
    return f"weighting={weighting} decay={decay} extend={extend}"


def _cells(weightings: Sequence[str], decays: Sequence[str], extensions: Sequence[str]) -> list[str]:
    return [name(*cell) for cell in product(weightings, decays, extensions)]


GRID = _cells(WEIGHTINGS, DECAYS, EXTENSIONS)
BASELINES = [name("cf", "none", "category"), name("cf", "orlandi", "none")]
BEST = name("cf-idf", "none", "category,property")

_PLAIN, _DECAYED = name("cf-idf", "none", "none"), name("cf-idf", "orlandi", "none")
_BOTH = name("cf-idf", "orlandi", "category,property")

# Each sets the mean of some strategies against that of others. They are fixed, so that no winner is picked afterwards.
CONTRASTS = {
    "CF-IDF over CF": (_cells(["cf-idf"], DECAYS, EXTENSIONS), _cells(["cf"], DECAYS, EXTENSIONS)),
    "decay over none": ([_DECAYED], [_PLAIN]),
    "extension over none": ([BEST], [_PLAIN]),
    "combined extensions over single ones": (
        _cells(["cf-idf"], ["none"], COMBINED),
        _cells(["cf-idf"], ["none"], SINGLE),
    ),
    "decay and extension over extension alone": ([_BOTH], [BEST]),
    "decay and extension over decay alone": ([_BOTH], [_DECAYED]),
}
