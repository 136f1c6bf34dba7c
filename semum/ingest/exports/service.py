"""What a service's module is made of: the files it may open, and a reader from those to evidence."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from semum.ingest.records import Item

if TYPE_CHECKING:
    from semum.ingest.exports.export import Export


class Evidence(NamedTuple):
    """One record of an export. Its kind and key are the same in every export that holds it."""

    kind: str
    key: str
    time: datetime | None = None
    keywords: tuple[str, ...] = ()
    text: str = ""
    item: str = ""
    strength: float = 1.0  # multiplies the weight of its kind; 0 is a dislike
    is_sketch: bool = False  # other files of the export, which are not in this import, may say more


class Signature(NamedTuple):
    """One sort of file: a pattern for the end of its path, and a pattern for its start or the columns of its header."""

    path: str
    start: str = ""
    columns: tuple[str, ...] = ()
    advice: str = ""  # for a form that cannot be read: how to get the right one
    streamed: bool = False  # so that it may be far larger than memory
    translated: str = ""  # where it lies in any language. Other files lie there too

    def fits_path(self, path: str, surely: bool = False) -> bool:
        patterns = filter(None, [self.path, "" if surely else self.translated])
        return any(re.search(rf"(?:^|/)(?:{pattern})$", path) for pattern in patterns)

    def fits_start(self, start: str, named: bool = True) -> bool:
        if self.start and re.search(self.start, start):
            return True
        if not (wanted := {column.lower() for column in self.columns}):
            return False
        headers = [
            {cell.strip(' "') for cell in re.split("[,;\t]", line)} - {""} for line in start.lower().splitlines()[:8]
        ]
        if len(wanted) == 1 and not named:  # a lone column proves little, unless it is all there is
            return wanted in headers[:1]
        return any(wanted <= header for header in headers)


@dataclass(frozen=True)
class Service:
    """A service, which is also the source of its activities."""

    source: str
    files: Mapping[str, Signature]  # by role
    read: Callable[["Export"], Iterator[Evidence | Item]]
    weights: Mapping[str, float] = field(default_factory=dict)  # by kind
    loose: bool = False  # its files are saved one by one, under names of the person's choice


def rated(stars: float) -> float:
    """The strength of a rating out of five, where 0 is no rating. Two stars or fewer are no sign of interest."""
    return 1.0 if not stars else 0.0 if stars <= 2 else stars / 3
