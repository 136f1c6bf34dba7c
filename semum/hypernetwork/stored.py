"""A person's search history, from the store."""

from functools import lru_cache

from semum.hypernetwork.history import History
from semum.ingest.sessions import Session
from semum.ingest.simplices import stored_sessions
from semum.settings import Source
from semum.store.snapshot import Snapshot

HISTORIES_KEPT = 256


def history_of(snapshot: Snapshot, user: str, only: str | None = None) -> History:
    """Kept in memory for as long as the person's sessions stay the same, whatever else is written."""
    logs = _logs(snapshot, user, only)
    slot = _slot(user, logs, snapshot.settings.search)
    if not slot:
        weights = {source: weight for source, weight, _ in logs}
        slot.append(History(sessions_of(snapshot, user, only), snapshot.settings.search, weights))
    return slot[0]


def sessions_of(snapshot: Snapshot, user: str, only: str | None = None) -> list[Session]:
    """Oldest first, from the source `only`, or from all that have a weight."""
    sessions = (
        each for source, _, _ in _logs(snapshot, user, only) for each in stored_sessions(snapshot, user, source)
    )
    return sorted(sessions, key=Session.order)


def _logs(snapshot: Snapshot, user: str, only: str | None) -> tuple[tuple[str, float, str], ...]:
    """The source, weight and fingerprint of each partial profile with sessions."""
    logs = []
    for _, node, fingerprint, own_weight in snapshot.select("hypernetwork/logs", person=snapshot.names.person(user)):
        source = snapshot.names.id_of(node.value)
        weight = float(own_weight.value) if own_weight else snapshot.settings.sources.get(source, Source()).weight
        if weight and only in (None, source):
            logs.append((source, weight, fingerprint.value))
    return tuple(logs)


@lru_cache(maxsize=HISTORIES_KEPT)
def _slot(*key: object) -> list[History]:
    return []
