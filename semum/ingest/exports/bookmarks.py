"""Browser bookmarks, in the Netscape format that every browser exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from semum.errors import Fault, Refused
from semum.ingest.exports.export import Export
from semum.ingest.exports.service import Evidence, Service, Signature
from semum.ingest.exports.words import comma_list, moment, paragraphs, public_link

# Browsers mark most folders of their own with an attribute. Safari and imported folders go by name alone.
_OWN_ATTRIBUTES = {"personal_toolbar_folder", "unfiled_bookmarks_folder", "id"}
_OWN_NAMES = {"favorites", "favourites", "favoriten", "favoris", "favoritos", "preferiti", "reading list", "new folder"}
_OWN_WORDS = (
    "bookmark",
    "lesezeichen",
    "marque-pages",
    "marcadores",
    "segnalibri",
    "bladwijzer",
    "imported",
    "mozilla",
)


@dataclass
class _Entry:
    """A folder or a bookmark."""

    attributes: dict[str, str]
    folders: tuple[str, ...]
    title: str = ""
    description: str = ""

    def subject(self) -> str:
        name = self.title.strip().lower()
        own = _OWN_ATTRIBUTES & self.attributes.keys() or name in _OWN_NAMES or any(word in name for word in _OWN_WORDS)
        return "" if own else self.title.strip()


class _Parser(HTMLParser):
    """Follows the depth of <DL>, the only element that is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.bookmarks: list[_Entry] = []
        self._folders: list[str] = []
        self._entry = _Entry({}, ())
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("a", "h3") and not (tag == "a" and self._inside == "dd"):
            attributes = {name: value or "" for name, value in attrs if name != "icon"}
            self._entry = _Entry(attributes, tuple(self._folders[-3:]))
            if tag == "a":
                self.bookmarks.append(self._entry)
        elif tag == "dl":
            self._folders.append("" if "href" in self._entry.attributes else self._entry.subject())
        if tag in ("h3", "dd", "dt", "dl") or (tag == "a" and self._inside != "dd"):
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == "dl":
            del self._folders[-1:]
        if tag in (self._inside, "dl"):
            self._inside = ""

    def handle_data(self, data: str) -> None:
        if self._inside in ("a", "h3"):
            self._entry.title += data
        elif self._inside == "dd":
            self._entry.description += data


def read(export: Export) -> Iterator[Evidence]:
    for file in export.files["bookmarks"]:
        parser = _Parser()
        try:
            parser.feed(export.content(file).decode(export.options.encoding))
        except UnicodeError:
            raise Refused(
                [Fault("The file is not UTF-8. Name its encoding, as in --encoding cp1252.", file.name)]
            ) from None
        parser.close()
        for entry in parser.bookmarks:
            if link := public_link(address := entry.attributes.get("href", "")):
                keywords = (*entry.folders, *comma_list(entry.attributes.get("tags", "")))
                untitled = entry.title.strip() in address  # the address stands in for the title, secrets and all
                text = paragraphs("" if untitled and "/" in entry.title else entry.title, entry.description)
                added = entry.attributes.get("add_date")
                yield Evidence("bookmark", f"{link} {added}", moment(added), keywords, text, link)
            else:
                export.skip("not a web page")


SERVICE = Service(
    "bookmarks",
    {"bookmarks": Signature(r"(?i:bookmarks|favorites)[^/]*\.html?", r"(?i)^<!DOCTYPE NETSCAPE-Bookmark-file")},
    read,
    {"bookmark": 1},
    loose=True,
)
