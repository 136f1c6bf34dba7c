"""Lists the files of a folder, zip or tar without unpacking any, and opens only those asked for."""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast
from unicodedata import normalize

from semum.errors import Fault, Refused, TooLarge
from semum.ingest.records import Input
from semum.settings import Limits

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)


class Member(NamedTuple):
    """A file in a folder or archive. `size` is what it would expand to, and 0 if it lies on disk as it is."""

    path: str
    size: int
    input: Input


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def folder_members(folder: Path) -> list[Member]:
    """Paths start with the folder's own name, as they would in a zip of it. Linked folders are not entered."""
    name = folder.resolve().name
    files = [Path(parent, file) for parent, _, files in os.walk(folder) for file in files]
    return [
        _member(f"{name}/{file.relative_to(folder).as_posix()}", 0, str(file), partial(file.open, "rb"))
        for file in files
        if file.is_file()
    ]


@contextmanager
def zip_members(input: Input) -> Iterator[list[Member]]:
    with input.open() as stream, zipfile.ZipFile(stream) as archive:

        def open(entry: zipfile.ZipInfo) -> IO[bytes]:
            try:
                return archive.open(entry)
            except (RuntimeError, NotImplementedError):
                message = "The zip has a password or an unusual compression. Unpack it, and import the folder."
                raise Refused([Fault(message, input.name)]) from None

        yield [
            _member(entry.filename, entry.file_size, f"{input.name}/{entry.filename}", partial(open, entry))
            for entry in archive.infolist()
            if not entry.is_dir()
        ]


def tar_members(input: Input, may_open: Callable[[str], bool], limits: Limits) -> list[Member]:
    """A tar has no index, so one pass keeps the files that may be wanted, compressed, in memory."""
    members = []
    with input.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
            if entry.offset_data + entry.size > limits.import_bytes:
                raise TooLarge(
                    f"{input.name} expands past the limit of {limits.import_bytes:,} bytes (limits.import_bytes). "
                    "Unpack it, and import the folder."
                )
            if entry.isfile():
                content = b""
                if may_open(_path(entry.name)) and entry.size <= limits.export_file_bytes:
                    content = _compressed(cast(IO[bytes], archive.extractfile(entry)))
                name = f"{input.name}/{entry.name}"
                members.append(_member(entry.name, entry.size, name, partial(_decompressed, content)))
    return members


def _compressed(stream: IO[bytes]) -> bytes:
    packer = zlib.compressobj(1, wbits=31)
    return b"".join([*map(packer.compress, iter(partial(stream.read, 2**20), b"")), packer.flush()])


def _decompressed(content: bytes) -> gzip.GzipFile:
    return gzip.GzipFile(fileobj=io.BytesIO(content))


def _path(name: str) -> str:
    return normalize("NFC", name.replace("\\", "/")).removeprefix("./")


def _member(path: str, size: int, name: str, open: Callable[[], object]) -> Member:
    return Member(_path(path), size, Input(name, cast(Callable[[], BinaryIO], open)))
