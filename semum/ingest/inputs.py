"""Files and bytes as `Input`: decompressed, and capped in size."""

import bz2
import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from semum.errors import Fault, Refused, SemumError, TooLarge
from semum.ingest.records import Input

_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".bz2": bz2.open}


def suffix(name: str) -> str:
    """The suffix that tells the format: `.nt` for `facts.NT.gz`."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in _DECOMPRESSORS else path).suffix


def from_file(path: Path, limit: int) -> Input:
    try:
        if not path.is_file():  # a pipe can be read only once
            with path.open("rb") as pipe:
                return from_bytes(pipe.read(limit + 1), str(path), limit)
        path.open("rb").close()
    except OSError as error:
        raise SemumError(f"Cannot read {path}: {error.strerror}.") from None
    if path.stat().st_size > limit:
        raise _too_large(str(path), limit)
    return Input(str(path), lambda: io.BufferedReader(_Capped(path.open("rb"), str(path), limit), 2**16))


def from_bytes(data: bytes, name: str, limit: int, media_type: str | None = None) -> Input:
    return Input(name, lambda: io.BufferedReader(_Capped(io.BytesIO(data), name, limit), 2**16), media_type)


def _too_large(name: str, limit: int) -> TooLarge:
    return TooLarge(f"{name} holds more than {limit:,} bytes. Split it, or raise the limit in the settings.")


class _Capped(io.RawIOBase):
    def __init__(self, file: BinaryIO, name: str, limit: int) -> None:
        self._file, self._name, self._limit = file, name, limit
        self._content = _DECOMPRESSORS.get(PurePath(name.lower()).suffix, lambda file: file)(file)
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._content.readinto(buffer)
        except (OSError, EOFError, zlib.error) as error:
            message = f"The file is damaged, cut short, or not what its name says: {error}"
            raise Refused([Fault(message, self._name)]) from None
        self._size += count
        if self._size > self._limit:
            raise _too_large(self._name, self._limit)
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
