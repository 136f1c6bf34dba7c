"""Files beside the RDF of a snapshot that can be deleted and rebuilt, such as indexes.

A file is never changed, only replaced, so snapshots share it by a hard link, and a process decodes it once.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from scipy.sparse import csr_array

T = TypeVar("T")
Decoded = dict[str, tuple[tuple[int, ...], Any]]


def _pack(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, csr_array):
        return value.shape, value.data, value.indices, value.indptr
    raise NotImplementedError(type(value))


def _unpack(kind: Any, packed: Any) -> object:
    if kind is csr_array:
        shape, *arrays = packed
        return csr_array(tuple(_unpack(np.ndarray, array) for array in arrays), shape=tuple(shape))
    dtype, shape, data = packed
    return np.frombuffer(data, dtype).reshape(shape)


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_mtime_ns, status.st_size


class Derived:
    """Saves and loads dataclasses and containers of plain values, NumPy arrays and CSR arrays."""

    def __init__(self, folder: Path, decoded: Decoded) -> None:
        self.folder = folder
        self._decoded = decoded

    def load(self, name: str, kind: type[T]) -> T | None:
        """None when the file is missing or damaged."""
        path = self.folder / name
        try:
            identity = _identity(path.stat())
            known, value = self._decoded.get(name, ((), None))
            if known != identity:
                value = msgspec.msgpack.decode(path.read_bytes(), type=kind, dec_hook=_unpack)
                self._decoded[name] = identity, value
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return cast(T, value)

    def save(self, name: str, value: object) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
            file.write(msgspec.msgpack.encode(value, enc_hook=_pack))
        self._decoded[name] = _identity(Path(file.name).stat()), value
        Path(file.name).replace(path)

    @contextmanager
    def adding(self, name: str) -> Iterator[Path]:
        """A folder to fill, which then appears whole as `name`, unless another process was first."""
        self.folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
            filled = Path(scratch, name)
            filled.mkdir()
            yield filled
            with suppress(OSError):
                filled.rename(self.folder / name)

    def remove(self, pattern: str, but: str = "") -> None:
        """Removes the files and folders that match a glob pattern."""
        for path in set(self.folder.glob(pattern)) - {self.folder / but}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def share_with(self, folder: Path, only: tuple[str, ...] = ("",)) -> None:
        """Links the files and folders whose names start with one of some prefixes."""

        def left_out(parent: str, names: list[str]) -> list[str]:
            wanted = only if Path(parent) == self.folder else ""
            return [name for name in names if name.startswith(".") or not name.startswith(wanted)]

        if self.folder.is_dir():
            shutil.copytree(self.folder, folder, copy_function=os.link, ignore=left_out)
