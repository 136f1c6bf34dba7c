"""Tailoring and re-ranking for one person, beside a plain-Python pairwise version: python -m benchmarks.search

SemUM clusters a person's sessions when they change, not for each query, so both costs are shown.
"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks import pairwise, search_log
from semum import Semum
from semum.hypernetwork.history import History
from semum.hypernetwork.reranking import Request, rerank
from semum.hypernetwork.stored import sessions_of

SIZES, PEOPLE, QUERIES = (50, 150, 500), 5, 10


def milliseconds(call):
    start = time.process_time()
    call()
    return (time.process_time() - start) * 1000


def timings(semum, user, asked):
    """Yields (what, milliseconds) for each way of answering each query."""
    settings = semum.store.settings.search
    with semum.store.read() as snapshot:
        sessions = sessions_of(snapshot, user)
    history = History(sessions, settings)

    def from_scratch(request):
        return rerank(History(sessions, settings), request, "thesis")

    yield "Semum.rerank, first call (reads the store)", milliseconds(partial(semum.rerank, user, "0", ["0"]))
    for search in (later.actions[0] for later in asked):
        request = Request(frozenset(search.terms), search.results)
        plain = partial(pairwise.rerank, sessions, request.terms, request.results, settings)
        assert plain() == [each.result for each in from_scratch(request)]
        listed = [result._asdict() for result in search.results]
        yield "plain Python, pairwise", milliseconds(plain)
        yield "cluster, tailor and re-rank", milliseconds(partial(from_scratch, request))
        yield "tailor and re-rank, thesis", milliseconds(partial(rerank, history, request, "thesis"))
        yield "tailor and re-rank, auto", milliseconds(partial(rerank, history, request, "auto"))
        yield "Semum.rerank, auto", milliseconds(partial(semum.rerank, user, search.text, listed))
    semum.import_data(asked[:1])
    semum.people()  # opens the new snapshot
    yield "Semum.rerank, after a new session", milliseconds(partial(semum.rerank, user, "0", ["0"]))


def main():
    print(f"{'sessions':>8}  {'median of':<44}{'CPU ms':>9}{'× pairwise':>12}")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            log, semum = Path(folder, "log.tsv"), Semum(Path(folder, "store"))
            log.write_text("".join(search_log.lines(PEOPLE, size + QUERIES, seed=size)))
            filed = semum.prepare(log).sessions
            people = {user: list(sessions.values()) for (user, _), sessions in filed.items()}
            semum.import_data([session for sessions in people.values() for session in sessions[:size]])
            measured = {}
            for user, sessions in people.items():
                for what, time_taken in timings(semum, user, sessions[size:]):
                    measured.setdefault(what, []).append(time_taken)
        medians = {what: statistics.median(times) for what, times in measured.items()}
        for what, median in medians.items():
            print(f"{size:>8}  {what:<44}{median:>9.3f}{medians['plain Python, pairwise'] / median:>12.2f}")


if __name__ == "__main__":
    main()
