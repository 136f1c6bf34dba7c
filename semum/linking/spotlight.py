"""A client of DBpedia Spotlight. It is used only where the user names a server."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

import msgspec

from semum.errors import BadOption, SemumError
from semum.settings import Linking
from semum.store.names import is_iri

MAX_REPLY_BYTES = 16 * 2**20


class Resource(msgspec.Struct):
    iri: str = msgspec.field(name="@URI")
    surface: str = msgspec.field(name="@surfaceForm")
    similarity: float = msgspec.field(name="@similarityScore")


class _Reply(msgspec.Struct):
    text: str = msgspec.field(name="@text")
    resources: list[Resource] = msgspec.field(name="Resources", default_factory=list)  # absent when nothing matched


def annotate(settings: Linking, text: str) -> list[Resource]:
    url = settings.spotlight.rstrip("/").removesuffix("/annotate") + "/annotate"
    if not is_iri(url) or urlsplit(url).scheme not in ("http", "https"):
        raise BadOption(f"Spotlight needs a URL such as http://localhost:2222/rest, not {settings.spotlight!r}.")
    form = urlencode({"text": text, "confidence": settings.spotlight_confidence}).encode()
    request = Request(url, form, {"Accept": "application/json", "User-Agent": "SemUM"})
    try:
        with urlopen(request, timeout=settings.spotlight_seconds) as response:
            reply = msgspec.json.decode(response.read(MAX_REPLY_BYTES), type=_Reply, strict=False)
    except HTTPError as error:
        raise SemumError(f"Spotlight at {url} answered {error.code} {error.reason}.") from None
    except (OSError, HTTPException, UnicodeError) as error:
        raise SemumError(f"Spotlight at {url} did not answer: {getattr(error, 'reason', error)}.") from None
    except msgspec.DecodeError as error:
        raise SemumError(f"{url} did not answer as Spotlight does: {error}.") from None
    return [resource for resource in reply.resources if is_iri(resource.iri) and 0 <= resource.similarity <= 1]
