"""An ordered `map` on many cores, for work that runs no bot."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import cores, die_with_parent, start_context

Item = TypeVar("Item")
Result = TypeVar("Result")
_function: Callable[[Any], Any]  # set in each worker process


def map_in_order(
    function: Callable[[Item], Result], items: Iterator[Item], jobs: int | None, work: str, ahead: int
) -> Iterator[Result]:
    """Yield the results in the order of the items. `work` names the task, for the message if a worker dies.

    Each worker is sent `function` once. Only `ahead` items for each worker are read early, so memory stays bounded.
    """
    first = list(islice(items, 3))
    jobs = jobs or cores()
    if jobs == 1 or len(first) < 3:  # so little work is done before workers could start
        yield from map(function, chain(first, items))
        return
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    pool = ProcessPoolExecutor(jobs, start_context(), _start_worker, (function, os.getpid()))
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(_call, item))
            if len(pending) > ahead * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise DicecourtError(f"a worker process was killed, so the {work} is not complete") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    global _function
    _function = function
    die_with_parent(parent)


def _call(item: Any) -> Any:
    return _function(item)
