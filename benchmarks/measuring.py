"""Running SemUM as users do, and printing each figure beside its peer."""

import http.client
import os
import re
import secrets
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SEMUM = [sys.executable, "-m", "semum"]
TOKEN = secrets.token_hex(16)
ADMIN = {"Authorization": f"Bearer {TOKEN}"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None


def run(*command):
    """The wall time and peak memory of a whole process."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # or every start would time Python's compiler
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "env": environment}
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), text=True, **options)
    with process.stderr:
        messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{messages}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def semum(store, *words):
    return run(*SEMUM, "--store", store, *words)


def seconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def median(call, arguments):
    return Cost(statistics.median(seconds(call, argument) for argument in arguments))


@contextmanager
def serving(store, *flags, **environment):
    """Yields the process of `semum serve`, with the `port` that it took."""
    command = [*SEMUM, "--store", str(store), "serve", "--port", "0", *flags]
    environment = {**os.environ, "SEMUM_TOKEN": TOKEN, **environment}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "env": environment}
    with subprocess.Popen(command, text=True, **options) as server:
        try:
            server.port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
            yield server
        finally:
            server.terminate()


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


class Client:
    """One kept-alive connection to loopback."""

    def __init__(self, port, headers=ADMIN):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._headers = headers

    def __call__(self, path, body=None, media_type="text/csv", method=None):
        status, answer = self.send(path, body, media_type, method)
        if status >= 400:
            raise RuntimeError(f"{path}: {status} {answer[:300]}")
        return answer

    def send(self, path, body=None, media_type="text/csv", method=None):
        headers = self._headers if body is None else {**self._headers, "Content-Type": media_type}
        self._connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
        response = self._connection.getresponse()
        return response.status, response.read()


def heading(title):
    print(f"\n{title}\n\n| work | SemUM | peak | beside | ratio | target |\n|---|---|---|---|---|---|", flush=True)


def row(work, cost, peer=None, peer_seconds=None, faster=None, at_most=None):
    """A Markdown row. The target is to be `faster` times as fast as the peer, or to take `at_most` times as long."""
    beside = ratio = target = ""
    if peer:
        beside, slowness = f"{peer}, {_time(peer_seconds)}", cost.seconds / peer_seconds
        ratio = (
            f"{1 / slowness:,.1f}× as fast" if faster or (slowness < 1 and not at_most) else f"{slowness:.1f}× as long"
        )
        if faster or at_most:
            is_met = slowness <= (at_most or 1 / faster)
            target = f"{'≥' if faster else '≤'} {faster or at_most}×: {verdict(is_met)}"
    memory = f"{cost.megabytes:,.0f} MB" if cost.megabytes else ""
    print(f"| {work} | {_time(cost.seconds)} | {memory} | {beside} | {ratio} | {target} |", flush=True)
    return cost


def verdict(is_met):
    return "met" if is_met else "**missed**"


def _time(seconds):
    return f"{seconds * 1000:,.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
