"""Controls threads: one for small matrix products, and several for work that releases Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread.

    Our matrix products are small. On a busy machine, waiting for a second thread slows them tenfold.
    """
    with _pools().limit(limits=1, user_api="blas"):
        yield


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map `work` over `items` on several threads, and yield the results in order.

    Unlike the executor's own `map`, it runs only a little ahead, so memory stays flat. It suits work that
    releases Python's lock, as Pillow and ONNX Runtime do.
    """
    with ThreadPoolExecutor(WORKERS) as pool:
        waiting = deque[Future[Result]]()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 4 * WORKERS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
