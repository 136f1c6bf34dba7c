"""Kills imports, erases and a writing server at random moments: python -m benchmarks.crashes [ROUNDS [SEED [FOLDER]]]

After each kill the store must open, hold every acknowledged write, and hold no half of one. With FOLDER, on a small
file system of its own such as a 50 MB tmpfs, that file system is filled up instead, at a random moment of each round.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.measuring import Client, serving
from semum import Activity, Semum, StoreError

ACTIVITIES = 12  # of each person, in one write
LONGEST_ROUND = {"import": 1.2, "erase": 3, "server": 1.2}  # seconds: enough for several writes of each kind


def activities(user):
    return [Activity(user, f"source{n % 3}", keywords=(f"{user} word {n}",)) for n in range(ACTIVITIES)]


def write_until_stopped(store, kind, prefix):
    """Says what it is about to do, and then that it is done."""
    semum = Semum(store)
    semum.validate(activities(prefix))
    print("ready", flush=True)
    with suppress(StoreError):
        for user in (f"{prefix}-{number}" for number in count()):
            semum.import_data(activities(user))
            print("imported", user, flush=True)
            if kind == "erase":
                print("erasing", user, flush=True)
                semum.erase(user)
                print("erased", user, flush=True)


def crash_a_writer(store, kind, prefix, disrupt):
    program = "import sys, benchmarks.crashes as c; c.write_until_stopped(*sys.argv[1:])"
    root, command = Path(__file__).parents[1], [sys.executable, "-c", program, store, kind, prefix]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as writer:
        assert writer.stdout.readline() == "ready\n"
        disrupt(writer)
        return {user: state for state, user in (line.split() for line in writer.stdout if line.endswith("\n"))}


def crash_a_server(store, prefix, disrupt):
    states = {}

    def write(client_number):
        client = Client(server.port)
        with suppress(OSError, HTTPException, RuntimeError):
            for user in (f"{prefix}-{client_number}-{number}" for number in count()):
                rows = "".join(f"{user},{each.source},{each.keywords[0]}\n" for each in activities(user))
                client("/import", "user,source,keyword\n" + rows)
                states[user] = "imported"

    with serving(store) as server, ThreadPoolExecutor(4) as clients:
        Client(server.port)("/import", "user,keyword\nwarm-up,jazz")
        clients.map(write, range(4))
        disrupt(server)
    return states


def verify(store, states):
    semum = Semum(store)
    present = set(semum.people()) - {"warm-up"}
    for pattern in "[] su:user ?person", "?person su:interest []":
        rows = semum.query(f"SELECT ?id (COUNT(*) AS ?n) {{ {pattern} . ?person su:id ?id }} GROUP BY ?id")
        assert {str(id): int(n) for id, n in rows if str(id) != "warm-up"} == dict.fromkeys(present, ACTIVITIES)
    assert all(semum.profile(user, limit=1).total == ACTIVITIES for user in present), "the index is behind"
    assert {user for user, state in states.items() if state == "imported"} <= present, "a write was lost"
    assert not {user for user, state in states.items() if state == "erased"} & present, "an erased person is back"


def fill(ballast):
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def crash(folder, rounds, seed, fill_the_disk=False):
    """Returns how many writes were acknowledged, by their outcome."""
    draw, store, ballast, states = random.Random(seed), Path(folder, "store"), Path(folder, "ballast"), {}
    Semum(store).init()

    def disrupt(process):
        time.sleep(draw.uniform(0, LONGEST_ROUND[kind]))
        if fill_the_disk:
            fill(ballast)
            time.sleep(LONGEST_ROUND[kind])
        process.kill()

    for number, kind in enumerate(islice(cycle(LONGEST_ROUND), rounds)):
        prefix = f"round{number}"
        if kind == "server":
            states |= crash_a_server(store, prefix, disrupt)
        else:
            states |= crash_a_writer(store, kind, prefix, disrupt)
        verify(store, states)
        ballast.unlink(missing_ok=True)
    Semum(store).check()
    verify(store, states)
    assert len(list((store / "snapshots").iterdir())) == 1, "drafts were left behind"
    return Counter(states.values())


def main(rounds="100", seed="0", small_disk=None):
    if small_disk and not os.path.ismount(small_disk):
        sys.exit(f"{small_disk} is not a file system of its own, so it will not be filled.")
    with tempfile.TemporaryDirectory(dir=small_disk) as folder:
        outcomes = crash(folder, int(rounds), int(seed), fill_the_disk=bool(small_disk))
    print(f"{rounds} rounds, and the store was whole after each. People by their last state: {dict(outcomes)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
