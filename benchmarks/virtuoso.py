"""A real Virtuoso on loopback (Debian's virtuoso-opensource-7-bin), for benchmarks and tests."""

import socket
import subprocess
import time
from contextlib import contextmanager

GRAPH = "http://dbpedia.org"
INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
CaseMode = 2
NumberOfBuffers = {buffers}
MaxSortedTopRows = 1000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerRoot = .
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {row_cap}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, turtle_file, row_cap, buffers):
    """Serves a Turtle file in the folder as GRAPH, with `buffers` pages of 8 kB. Yields the HTTP port."""
    sql, http, log = free_port(), free_port(), folder / "output.log"
    (folder / "virtuoso.ini").write_text(INI.format(sql=sql, http=http, row_cap=row_cap, buffers=buffers))
    with log.open("w") as output:
        server = subprocess.Popen(["virtuoso-t", "+foreground"], cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while "Server online at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        load = f"exec=log_enable(2); DB.DBA.TTLP(file_to_string_output('{turtle_file}'), '', '{GRAPH}'); checkpoint;"
        loaded = subprocess.run(["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", load], capture_output=True, text=True)
        assert "Done." in loaded.stdout and "Error" not in loaded.stderr, loaded.stderr
        yield http
    finally:
        server.kill()
        server.wait()
