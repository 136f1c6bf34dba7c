"""Progress of long work. Jobs report it here, and it is shown only where an interface installed a display."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Sends the progress of the work inside the block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def step(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """One stage of work. The block gets a function to call with the number of units just done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda _: None)


def track(values: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yields `values`, and reports how many are done."""
    stride = 1 + total // 500 if total else 1000
    with step(description, total) as advance:
        for count, value in enumerate(values, 1):
            yield value
            if count % stride == 0:
                advance(stride)
