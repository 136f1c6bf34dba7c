"""Runs jobs on Dask workers. Each gets its own copy of the snapshot, so none needs a disk in common with us."""

import io
import secrets
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import distributed

from semum.errors import SemumError
from semum.settings import Settings
from semum.shards.runner import Result, Runner, Shard
from semum.store import backup
from semum.store.snapshot import Snapshot
from semum.store.store import Store

CHUNK_BYTES = 2**25
CONNECT_SECONDS = 10
SHARDS_PER_THREAD = 3  # so that a lost or slow worker holds up little

_copies: dict[tuple[str, str], Store] = {}  # on a worker, by its address and the name of the run


@contextmanager
def connected(store: Store, snapshot: Snapshot, scheduler: str) -> Iterator["Cluster"]:
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SemumError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        cluster = Cluster(client, store, snapshot)
        try:
            yield cluster
        finally:
            with suppress(OSError):
                client.run(_remove, cluster.name, on_error="ignore")


class Cluster(Runner):
    """Uses the workers that are there at the start, for as long as one of them lives."""

    def __init__(self, client: Any, store: Store, snapshot: Snapshot) -> None:
        threads = client.nthreads()
        if not threads:
            raise SemumError(f"The scheduler at {client.scheduler.address} has no workers. Start some first.")
        super().__init__(snapshot, SHARDS_PER_THREAD * sum(threads.values()))
        self.name = f"semum-{secrets.token_hex(8)}"
        self._client, self._store, self._workers = client, store, list(threads)
        self._shipped = False

    def map(self, job: Callable[[Snapshot, Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        if not self._shipped:
            self._ship()
        pending: deque[Any] = deque()
        for shard in shards:
            task = _Task(self.name, job, shard)
            pending.append(self._client.submit(task, workers=self._workers, pure=False))
            if len(pending) > self._least_shards:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def on_workers(self, function: Callable[..., None], *arguments: object) -> None:
        """Runs a function on each worker, and from then on does without those where it fails."""
        outcomes = self._client.run(function, self.name, *arguments, workers=self._workers, on_error="return")
        self._workers = [address for address, failure in outcomes.items() if failure is None]
        if not self._workers:
            raise SemumError(f"No worker could take a copy of the store: {next(iter(outcomes.values()))!r}")

    def _ship(self) -> None:
        """Late, so that the copies have what was derived meanwhile, such as a trained model."""
        if exists := self.snapshot.folder != self._store.path:
            with io.BufferedWriter(_Upload(self), CHUNK_BYTES) as upload:
                backup.pack(self._store.path, self.snapshot, upload)
        self.on_workers(_open, self._store.settings, exists)
        self._shipped = True

    def _result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                if not self._client.nthreads().keys() & self._workers:
                    raise SemumError("All the workers that had a copy of the store are gone. Run it again.") from None
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise SemumError(f"The cluster gave up on a shard: {error}") from None


class _Upload(io.RawIOBase):
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._cluster.on_workers(_append, bytes(data))
        return len(data)


class _Task:
    """Carries the shard inside, where Dask does not search it for the keys of other tasks."""

    def __init__(self, name: str, job: Callable[[Snapshot, Any], Any], shard: object) -> None:
        self._name, self._job, self._shard = name, job, shard

    def __call__(self) -> Any:
        with _copies[distributed.get_worker().address, self._name].read_or_blank() as snapshot:
            return self._job(snapshot, self._shard)


# Dask passes `dask_worker` to the functions below.


def _folder(name: str, worker: Any) -> Path:
    folder = Path(worker.local_directory, name)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _append(name: str, data: bytes, dask_worker: Any) -> None:
    with (_folder(name, dask_worker) / "backup.zip").open("ab") as file:
        file.write(data)


def _open(name: str, settings: Settings, exists: bool, dask_worker: Any) -> None:
    folder = _folder(name, dask_worker)
    store = _copies[dask_worker.address, name] = Store(folder / "store", settings)
    if exists:
        backup.restore(folder / "backup.zip", store.layout)
        (folder / "backup.zip").unlink()


def _remove(name: str, dask_worker: Any) -> None:
    _copies.pop((dask_worker.address, name), None)
    shutil.rmtree(_folder(name, dask_worker))
