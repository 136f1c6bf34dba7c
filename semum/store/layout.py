"""A store's folder: immutable snapshots, and a pointer to the current one that is replaced atomically."""

import fcntl
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from semum.errors import NotFound, StoreError

FORMAT = 1
READERS_PATIENCE = 600  # seconds

_SNAPSHOT = re.compile(r"\d{10}-[0-9a-f]{8}")


@contextmanager
def locked(folder: Path, mode: int) -> Iterator[None]:
    """The system releases the lock when its holder dies, so a crash leaves nothing to clean up."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Layout:
    """Publishes, leases and collects snapshot folders, whatever they hold."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._pointer = root / "current.json"
        self._snapshots = root / "snapshots"

    def current(self) -> Path | None:
        try:
            pointer = json.loads(self._pointer.read_bytes())
            if pointer["format"] > FORMAT:
                raise StoreError(
                    f"The store in {self.root} has format {pointer['format']}, and this SemUM reads up to "
                    f"format {FORMAT}. Upgrade SemUM to open it."
                )
            return self._snapshots / str(pointer["snapshot"])
        except FileNotFoundError:
            return None
        except NotADirectoryError:
            raise StoreError(f"{self.root} is a file, and a store is a folder.") from None
        except (ValueError, KeyError, TypeError):
            raise StoreError(f"{self._pointer} is damaged. Restore a backup into a new folder.") from None

    @contextmanager
    def lease(self) -> Iterator[Path]:
        """The current snapshot, kept from collection while the block runs. Never waits."""
        while folder := self.current():
            leased = False
            try:
                with locked(folder, fcntl.LOCK_SH | fcntl.LOCK_NB):
                    # Only a snapshot that is no longer current can have been collected before the lock was taken.
                    if leased := folder == self.current():
                        yield folder
                        return
            except (FileNotFoundError, BlockingIOError):
                if leased:
                    raise
                if folder == self.current():
                    raise StoreError(f"{folder} is missing. Restore the store from a backup.") from None
        raise self.missing()

    def missing(self) -> NotFound:
        return NotFound(f"There is no store in {self.root}. `semum import`, `semum kb load` or `semum init` makes one.")

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder for the next snapshot, once other writers are done. It is removed unless published."""
        self.current()
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._snapshots.mkdir(mode=0o700, exist_ok=True)
        with locked(self._snapshots, fcntl.LOCK_EX):
            current = self.current()
            if current is None:
                self._refuse_to_cover_data()
            self._collect()
            number = int(current.name[:10]) + 1 if current else 1
            folder = self._snapshots / f"{number:010}-{secrets.token_hex(4)}"
            folder.mkdir()
            try:
                yield folder
            finally:
                self._collect()

    def publish(self, folder: Path) -> None:
        """Makes a draft the current snapshot. When this returns, it is on disk."""
        for parent, _, files in os.walk(folder):
            for file in [Path(parent, name) for name in files]:
                if file.stat().st_nlink == 1:  # the others came from a published snapshot
                    sync(file)
            sync(Path(parent))
        sync(self._snapshots)
        pending = self._pointer.with_suffix(".pending")
        pending.write_text(json.dumps({"format": FORMAT, "snapshot": folder.name}))
        sync(pending)
        pending.replace(self._pointer)
        sync(self.root)

    def retire(self, before: str) -> None:
        """Removes the snapshots that are older than a named one, once their readers are done. Writers go on."""
        deadline = time.monotonic() + READERS_PATIENCE
        while old := [folder for folder in self._folders() if folder.name < min(before, self._current_name())]:
            if time.monotonic() > deadline:
                raise StoreError(
                    f"{old[0]} holds data that was taken out, and is still being read or cannot be deleted. "
                    "The first write after its reader is done removes it."
                )
            if [folder for folder in old if not self._remove_unless_read(folder)]:
                time.sleep(0.05)
        sync(self._snapshots)

    def _current_name(self) -> str:
        return current.name if (current := self.current()) else ""

    def _folders(self) -> list[Path]:
        return [folder for folder in self._snapshots.iterdir() if _SNAPSHOT.fullmatch(folder.name)]

    def _refuse_to_cover_data(self) -> None:
        if any(int(folder.name[:10]) > 1 for folder in self._folders()):
            raise StoreError(f"{self._pointer} is missing, but the store has data. Restore a backup into a new folder.")

    def _collect(self) -> None:
        """Removes old snapshots that nobody reads, and drafts that failed. Needs the writer's lock."""
        current = self.current()
        for folder in self._folders():
            if folder != current:
                self._remove_unless_read(folder)

    def _remove_unless_read(self, folder: Path) -> bool:
        with suppress(BlockingIOError, FileNotFoundError), locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(folder, ignore_errors=True)
        return not folder.exists()
