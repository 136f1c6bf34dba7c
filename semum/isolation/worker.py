"""A worker process. It sets its own limits, so that they hold even when its parent is gone."""

import resource
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from semum.errors import SemumError


def work(connection: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    usual, most = resource.getrlimit(resource.RLIMIT_DATA)
    while True:
        job, seconds, memory = connection.recv()
        with suppress(ValueError):  # a stricter limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (memory or usual, most))
        signal.setitimer(signal.ITIMER_REAL, seconds or 0)
        try:
            connection.send((job(), None))
        except MemoryError:
            signal.raise_signal(signal.SIGABRT)  # as the engine does when it runs out
        except SemumError as error:
            connection.send((None, error))
        except BaseException:  # a panic of the engine is no Exception
            connection.send((None, RuntimeError(traceback.format_exc())))
        signal.setitimer(signal.ITIMER_REAL, 0)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        work(Connection(int(sys.argv[1])))
