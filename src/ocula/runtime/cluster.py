"""Jobs run by Dask: on this machine's threads, or on the workers of a running scheduler."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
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
def runner(address: str | None, workers: int, if_fatal: Any = None) -> Iterator[Runner]:
    """`workers` counts the local threads. Leaving it waits for the local jobs under way.
    `if_fatal` is the result of a job that kills every worker that takes it; without one, that is
    an error."""
    with ExitStack() as stack:
        if address is None:
            pool = stack.enter_context(ThreadPoolExecutor(workers))
            yield partial(_run, partial(_on_threads, pool), 4 * workers)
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
            yield partial(_run, partial(_on_cluster, client, if_fatal), _BATCH)
        except (KilledWorker, CancelledError) as error:
            raise OculaError(
                "The Dask cluster lost a job. Its workers' logs say why; if they ran out of "
                "memory, lower --memory."
            ) from error


def _run(
    results: Callable[[list[Job]], Iterable[Any]], size: int, jobs: Iterable[Job]
) -> Iterator[tuple[Any, Any]]:
    """In batches, so that the graph stays small however many jobs there are."""
    waiting = iter(jobs)
    while batch := list(islice(waiting, size)):
        yield from zip(batch, results(batch), strict=True)


def _task(job: Job) -> Any:
    return delayed(job.run, pure=False)()


def _on_threads(pool: ThreadPoolExecutor, jobs: list[Job]) -> Any:
    run: Callable[..., Any] = compute
    return run(*map(_task, jobs), scheduler=pool)


def _on_cluster(client: Any, if_fatal: Any, jobs: list[Job]) -> list[Any]:
    from distributed import KilledWorker

    futures, results, suspects = client.compute([*map(_task, jobs)]), [], []
    with suppress(KilledWorker):
        return list(client.gather(futures))
    for place, future in enumerate(futures):
        try:
            results.append(future.result())
        except KilledWorker:
            if if_fatal is None:
                raise
            results.append(if_fatal)
            suspects.append(place)
    # Dask blames every job that was on a worker when it died, so each is tried by itself.
    for place in suspects if suspects[1:] else ():
        (results[place],) = _on_cluster(client, if_fatal, [jobs[place]])
    return results
