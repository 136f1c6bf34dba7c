"""The paper's 96 strategies, beside one recommendation in plain SPARQL: python -m benchmarks.grid DATA [STORE]

The data folder holds kb.nt, items.csv and activities.csv. Give a store that was made from them to skip the import.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import baselines
from benchmarks.measuring import heading, row, semum
from benchmarks.speed import people


def main(scratch, data, store=None):
    if store is None:
        store = scratch / "store"
        semum(store, "kb", "load", data / "kb.nt")
        semum(store, "import", data / "items.csv", data / "activities.csv")
    grid = semum(store, "evaluate", "--grid", "--candidates", "all")  # first: a child inherits our peak memory
    _, plain = baselines.oxigraph_seconds(data, scratch / "plain", people(data))
    heading("Evaluation")
    row("`evaluate --grid --candidates all`", grid, "one recommendation in plain SPARQL", plain, at_most=60)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *map(Path, sys.argv[1:]))
