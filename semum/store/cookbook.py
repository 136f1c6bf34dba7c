"""Example queries to offer: the files in `queries/cookbook/`."""

from dataclasses import dataclass
from itertools import takewhile

from semum.store.rules import Rules


@dataclass(frozen=True)
class Recipe:
    """The title is the first line of the file's header comment, and the description is the rest."""

    name: str
    title: str
    description: str
    query: str


def recipes(rules: Rules) -> list[Recipe]:
    found = []
    for name in rules.names("cookbook"):
        lines = rules.paths[f"cookbook/{name}"].read_text(encoding="utf-8-sig").splitlines()
        header = [line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), lines)]
        found.append(Recipe(name, header[0] if header else name, " ".join(header[1:]), "\n".join(lines[len(header) :])))
    return found
