"""A synthetic search log in the Yandex format: python -m benchmarks.search_log [PEOPLE [SESSIONS [SEED]]] > log.tsv

It is built to hold what tailoring assumes, so it shows that the mechanism works, not how much real logs gain.
- Tasks come in families that share their most used terms, so people mean different things by one query.
- All tasks draw on one pool of sites, and a person trusts other sites in each of their tasks.
The engine knows neither. People read from the top, click noisily, and stay long on what serves them.
"""

import sys
from collections.abc import Iterator
from random import Random

FAMILIES, SENSES, TERMS_PER_TASK, PAGES_PER_TASK, SITES = 20, 3, 12, 30, 40
TASKS_PER_PERSON, TRUSTED_SITES, RESULTS, DAYS = 5, 3, 10, 30


def lines(people: int, sessions: int, seed: int = 0) -> Iterator[str]:
    random = Random(seed)
    site_of = [random.randrange(SITES) for _ in range(FAMILIES * SENSES * PAGES_PER_TASK)]
    for person in range(people):
        tasks = [
            family * SENSES + random.randrange(SENSES) for family in random.sample(range(FAMILIES), TASKS_PER_PERSON)
        ]
        trusted = {task: {site_of[page] for page in random.sample(_pages(task), TRUSTED_SITES)} for task in tasks}
        for number in range(sessions):
            session, task = person * sessions + number, random.choice(tasks)
            yield f"{session}\tM\t{1 + number * DAYS // sessions}\t{person}\n"
            for fields in _actions(random, task, trusted[task], site_of):
                yield "\t".join(map(str, [session, *fields])) + "\n"


def _pages(task: int) -> range:
    return range(task * PAGES_PER_TASK, (task + 1) * PAGES_PER_TASK)


def _actions(random: Random, task: int, trusted: set[int], site_of: list[int]) -> Iterator[list[object]]:
    family, clock = task // SENSES, 0
    for page_number in range(random.randint(1, 3)):
        own_terms = range(FAMILIES + task * TERMS_PER_TASK, FAMILIES + (task + 1) * TERMS_PER_TASK)
        terms = [family, *random.sample(own_terms, random.randint(0, 3))]
        senses = [task] if len(terms) > 2 else range(family * SENSES, (family + 1) * SENSES)
        shown = random.sample([page for sense in senses for page in _pages(sense)], RESULTS)
        worth = {page: (page in _pages(task)) * (1 + (site_of[page] in trusted)) for page in shown}
        shown.sort(key=lambda page: -(worth[page] + random.gauss(0, 2)))
        query = sum(term * 1000**place for place, term in enumerate(sorted(terms), 1))
        yield [
            clock,
            "Q",
            page_number,
            query,
            ",".join(map(str, terms)),
            *(f"{page},{site_of[page]}" for page in shown),
        ]
        clock += random.randint(10, 40)
        for rank, page in enumerate(shown):
            if random.random() < 0.9**rank * (0.05, 0.2, 0.9)[worth[page]]:
                yield [clock, "C", page_number, page]
                clock += round(random.lognormvariate((3, 4.8, 6.6)[worth[page]], 0.7))


if __name__ == "__main__":
    given = [int(argument) for argument in sys.argv[1:]]
    sys.stdout.writelines(lines(*given, *[200, 50, 0][len(given) :]))
