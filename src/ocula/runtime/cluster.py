"""Jobs run by Dask: on this machine's threads, or on the workers of a running scheduler."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import Any, Protocol

from dask.base import compute
from dask.delayed import delayed

from ocula.errors import OculaError

_BATCH = 256


class Job(Protocol):
    """It only names its files, so that it can go to another machine, and be run twice if its
    first worker dies."""

    def run(self) -> Any: ...


Runner = Callable[[Iterable[Job]], Iterator[tuple[Any, Any]]]
"""Gives each job with its result, in the order of the jobs."""


@contextmanager
def runner(address: str | None, workers: int) -> Iterator[Runner]:
    """`workers` counts the local threads. Leaving it waits for the local jobs under way."""
    with ExitStack() as stack:
        if address is None:
            yield partial(_run, stack.enter_context(ThreadPoolExecutor(workers)), 4 * workers)
            return
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise OculaError("--scheduler needs the extra: pip install '.[cluster]'.") from None
        connect: Callable[..., Any] = Client
        try:
            client = stack.enter_context(connect(address, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            place = address.rpartition("@")[2]
            raise OculaError(f"There is no Dask scheduler with a worker at {place}.") from error
        try:
            yield partial(_run, client, _BATCH)
        except (KilledWorker, CancelledError) as error:
            raise OculaError(
                "The Dask cluster lost a job. Its workers' logs say why; if they ran out of "
                "memory, lower --memory."
            ) from error


def _run(scheduler: Any, size: int, jobs: Iterable[Job]) -> Iterator[tuple[Any, Any]]:
    """In batches, so that the graph stays small however many jobs there are."""
    run: Callable[..., Any] = compute
    waiting = iter(jobs)
    while batch := list(islice(waiting, size)):
        tasks = [delayed(job.run, pure=False)() for job in batch]
        yield from zip(batch, run(*tasks, scheduler=scheduler), strict=True)
