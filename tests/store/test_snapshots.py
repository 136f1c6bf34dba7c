import json
import resource
import signal
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyoxigraph import Literal, NamedNode

from semum import NotFound, StoreError
from semum.store.store import Store

THING = NamedNode("urn:thing")


def facts(*numbers):
    return [(THING, THING, Literal(number), THING) for number in numbers]


def numbers(store):
    with store.read() as snapshot:
        return sorted(int(value.value) for value in snapshot.objects(THING, THING, THING))


def snapshots(store):
    return list((store.path / "snapshots").iterdir())


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "store")
    with store.write() as draft:
        draft.add(facts(1))
    return store


def test_a_failed_write_leaves_nothing(store):
    with pytest.raises(KeyError), store.write() as draft:
        draft.add(facts(*range(2, 30_000)))
        raise KeyError
    assert numbers(store) == [1]
    assert len(snapshots(store)) == 1


def test_a_write_that_changes_nothing_publishes_nothing(store):
    before = snapshots(store)
    with store.write() as draft:
        draft.set(THING, THING, Literal(1), THING)
    assert snapshots(store) == before


def test_readers_neither_wait_for_a_writer_nor_see_its_draft(store):
    with store.write() as draft:
        draft.add(facts(2))
        assert numbers(Store(store.path)) == [1]
    assert numbers(store) == [1, 2]


def test_an_old_snapshot_stays_while_it_is_read_and_then_goes(store):
    with Store(store.path).read() as old:
        for number in 2, 3:
            with store.write() as draft:
                draft.add(facts(number))
        assert len(snapshots(store)) == 2
        assert len(old.rdf) == 1
    with store.write():
        pass
    assert len(snapshots(store)) == 1


def test_concurrent_writers_and_readers_lose_nothing(store):
    def write_then_read(number):
        with Store(store.path).write() as draft:
            draft.add(facts(number))
        return number in numbers(store)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_then_read, range(2, 14)))
    assert numbers(store) == list(range(1, 14))


def write_in_a_process(store, then="pass", **options):
    program = f"""
from pathlib import Path; import os; from pyoxigraph import *; from semum.store.store import Store
thing = NamedNode("urn:thing")
with Store(Path({str(store.path)!r})).write() as draft:
    draft.add((thing, thing, Literal(number), thing) for number in range(2, 25_000))
    {then}
"""
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, **options)


def test_a_killed_writer_leaves_the_store_whole_and_unlocked(store):
    assert write_in_a_process(store, then="draft.rdf.flush(); os.kill(os.getpid(), 9)").returncode == -signal.SIGKILL
    assert numbers(store) == [1]
    with store.write() as draft:
        draft.add(facts(2))
    assert numbers(store) == [1, 2]
    assert len(snapshots(store)) == 1


def test_a_write_that_finds_no_room_says_so(store):
    result = write_in_a_process(store, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert "StoreError: Could not write" in result.stderr
    assert numbers(store) == [1]
    assert len(snapshots(store)) == 1


def test_a_newer_format_is_refused_and_left_alone(store):
    pointer = store.path / "current.json"
    pointer.write_text(json.dumps({"format": 99}))
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        numbers(store)
    with pytest.raises(StoreError, match="format 99"), store.write():
        pass
    assert len(snapshots(store)) == 1


def test_data_is_not_collected_when_the_pointer_is_lost(store):
    with store.write() as draft:
        draft.add(facts(2))
    (store.path / "current.json").unlink()
    with pytest.raises(StoreError, match="has data"), store.write():
        pass
    assert len(snapshots(store)) == 1


def test_reading_makes_no_store(tmp_path):
    with pytest.raises(NotFound, match="no store"):
        numbers(Store(tmp_path / "absent"))
    assert not (tmp_path / "absent").exists()


def test_an_old_snapshot_is_freed_with_its_last_reader_whatever_it_remembers(tmp_path):
    store = Store(tmp_path)
    with store.write() as draft:
        draft.add(facts(1))
    with store.read() as snapshot:
        circle, old = snapshot.remember("circle", lambda: [snapshot]), weakref.ref(snapshot)
        with store.write() as draft:
            draft.add(facts(2))
        with store.read():
            assert snapshot.remember("circle", list) is circle
    snapshot = circle = None
    assert old() is None
