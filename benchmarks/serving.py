"""What the benchmarks of the server share: a store from a folder of data, servers on loopback, and clients."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from semum import Semum

TOKEN = "benchmark"
ADMIN = {"Authorization": f"Bearer {TOKEN}"}
PROGRAMS = Path(sys.executable).parent


def build_store(data, folder):
    """`data` holds knowledge as .nt or .ttl, and tables as .csv, gzipped or not."""
    semum = Semum(folder)
    semum.load_knowledge(*data.glob("*.nt*"), *data.glob("*.ttl*"))
    semum.import_data(*sorted(data.glob("*.csv*")))
    return semum


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **environment):
    """Yields the process once it listens."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env={**os.environ, **environment}, **quiet) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    sys.exit(f"{command} ended with status {process.returncode}")
                time.sleep(0.2)
            yield process
        finally:
            process.terminate()


def semum_server(semum, port, *options, **environment):
    command = [PROGRAMS / "semum", "--store", semum.store.path, "serve", "--port", port, *options]
    return running(command, port, SEMUM_TOKEN=TOKEN, **environment)


class Client:
    """One kept-alive connection."""

    def __init__(self, port, headers=ADMIN):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=600)
        self._headers = headers

    def send(self, path, body=None, content_type=None, accept="*/*"):
        """The status and body of the answer."""
        headers = {**self._headers, "Accept": accept, **({"Content-Type": content_type} if content_type else {})}
        self._connection.request("GET" if body is None else "POST", path, body and body.encode(), headers)
        response = self._connection.getresponse()
        return response.status, response.read()


def throughput(port, clients, seconds, request, headers=ADMIN):
    """Requests a second. `request(client, number)` makes one, and no number comes twice."""

    def work(first):
        client, count = Client(port, headers), 0
        while time.monotonic() < start + seconds:
            request(client, first + count * clients)
            count += 1
        return count

    start = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(work, range(clients))) / (time.monotonic() - start)


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
