import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import semum


def test_imports_between_packages_point_one_way():
    root, imports = Path(semum.__file__).parent, defaultdict(set)
    for path in set(root.rglob("*.py")) - {root / "__init__.py"}:
        package = path.relative_to(root).with_suffix("").parts[0]
        imports[package] |= set(re.findall(r"from semum(?:\.| import )(\w+)", path.read_text("utf-8"))) - {package}

    order = list(TopologicalSorter(imports).static_order())
    assert order.index("store") < order.index("profiles") < order.index("app") < order.index("web")
