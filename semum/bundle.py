"""Where the ontology, shapes, queries and examples are: inside the wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

EXAMPLES = _ROOT / "examples"
ONTOLOGY = _ROOT / "ontology"
QUERIES = _ROOT / "queries"
SHAPES = _ROOT / "shapes"
