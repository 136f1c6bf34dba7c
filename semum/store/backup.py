"""A store as one zip file: a snapshot, with the settings and the user's own rules."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyoxigraph

from semum import progress
from semum.errors import SemumError, StoreError
from semum.store.layout import FORMAT, Layout, sync
from semum.store.snapshot import Snapshot

_MANIFEST = "semum-backup.json"
_OWN_FILES = ("semum.toml", "queries")


def files_of(root: Path, snapshot: Snapshot) -> dict[str, Path]:
    """By their names in a copy. A snapshot never changes, so copying them needs no pause in writing."""
    paths = {f"snapshot/{path.relative_to(snapshot.folder)}": path for path in _files(snapshot.folder)}
    return paths | {str(path.relative_to(root)): path for name in _OWN_FILES for path in _files(root / name)}


def back_up(root: Path, snapshot: Snapshot, target: Path) -> None:
    paths = files_of(root, snapshot)
    with whole_file(target, root) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
        for name, path in progress.track(paths.items(), "Copying the store", len(paths)):
            archive.write(path, name)


@contextmanager
def whole_file(path: Path, root: Path) -> Iterator[BinaryIO]:
    """For data of the store in `root`. It appears whole, or an earlier one stays. Only its owner can read it."""
    if path.resolve().is_relative_to(root.resolve()):
        raise SemumError(f"A copy inside {root} would be lost with the store. Choose another folder.")
    if path.is_dir() or not path.parent.is_dir():
        raise SemumError(f"Cannot write {path}. Give the name of a file, in a folder that exists.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".semum-") as scratch:
        pending = Path(scratch, "pending")
        pending.touch(mode=0o600)
        with pending.open("wb") as file:
            yield file
        sync(pending)
        pending.replace(path)
    sync(path.parent)


def restore(path: Path, layout: Layout, overwrite: bool = False) -> None:
    """Publishes the backup as the store's next snapshot, so a running server carries on with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if (format := json.loads(archive.read(_MANIFEST))["format"]) > FORMAT:
                raise StoreError(f"{path} has format {format}, and this SemUM reads up to format {FORMAT}. Upgrade it.")
            with layout.draft() as folder:
                if layout.current() and not overwrite:
                    raise StoreError(f"There is a store in {layout.root}. Pass --yes to replace all its data.")
                _unpack(archive, folder, layout)
    except (zipfile.BadZipFile, KeyError, ValueError, RuntimeError) as error:
        raise SemumError(f"{path} is damaged, or is not a SemUM backup; nothing was restored. ({error})") from None


def _unpack(archive: zipfile.ZipFile, folder: Path, layout: Layout) -> None:
    unpacked = folder / "unpacked"
    for name in progress.track(archive.namelist(), "Restoring", len(archive.namelist())):
        archive.extract(name, unpacked)
    pyoxigraph.Store.read_only(str(unpacked / "snapshot" / "rdf"))
    for part in (unpacked / "snapshot").iterdir():
        part.rename(folder / part.name)
    layout.publish(folder)
    for name in _OWN_FILES:
        for file in _files(unpacked / name):
            target = layout.root / file.relative_to(unpacked)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    shutil.rmtree(unpacked)


def _files(path: Path) -> list[Path]:
    """The file, or those in the folder. Names that start with a dot are files still being written."""
    if not path.is_dir():
        return [path] if path.exists() else []
    return [file for child in path.iterdir() if not child.name.startswith(".") for file in _files(child)]
