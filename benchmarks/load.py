"""A store from a folder of data, and many clients at once."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measuring import ADMIN, Client
from semum import Semum


def build_store(data, folder, train=True):
    """`data` holds knowledge as .nt or .ttl, and tables as .csv, gzipped or not. If it is a store, it is copied."""
    if Semum(data).store.exists:
        return Semum(shutil.copytree(data, folder, dirs_exist_ok=True))
    semum = Semum(folder)
    semum.load_knowledge(*data.glob("*.nt*"), *data.glob("*.ttl*"))
    semum.import_data(*sorted(data.glob("*.csv*")))
    if train:
        semum.train()  # or the server would, while it is measured
    return semum


def hammer(port, clients, seconds, request, headers=ADMIN):
    """How many requests were made, and in how many seconds. `request(client, number)` gets no number twice."""

    def work(first):
        client, count = Client(port, headers), 0
        while time.monotonic() < start + seconds:
            request(client, first + count * clients)
            count += 1
        return count

    start = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(work, range(clients))), time.monotonic() - start
