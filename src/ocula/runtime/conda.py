"""Programs that the machine lacks, set up from conda-forge in the user's cache."""

import asyncio
import atexit
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from ocula.errors import OculaError
from ocula.progress import progress
from ocula.settings import load_settings

CHANNEL = "conda-forge"
_SETTLING = 0.5


@dataclass(frozen=True)
class Environment:
    name: str
    title: str
    """How messages call it."""
    specs: tuple[str, ...]
    omit: tuple[str, ...] = ()
    """Patterns of dependencies that Ocula never uses, and so does not download."""
    only: tuple[str, ...] = ()
    """The packages to take, where none of their other dependencies is used."""

    @property
    def prefix(self) -> Path:
        return load_settings().cache / "conda" / self.name

    @property
    def installed(self) -> bool:
        try:
            return self._receipt.read_text(encoding="utf-8") == self._order
        except OSError:
            return False

    def require(self) -> Path:
        """The prefix, set up now unless an earlier set-up ran to its end."""
        if self.installed:
            return self.prefix
        if load_settings().offline:
            raise OculaError(
                f"{self.title} is not installed, and Ocula is set to stay offline. Run "
                "`ocula doctor --install` once with a network and without OCULA_OFFLINE."
            )
        from filelock import FileLock

        try:
            self.prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.prefix.parent / f"{self.name}.lock"):
                if not self.installed:
                    self._install()
        except OSError as error:
            raise OculaError(
                f"Cannot set up {self.title} in {self.prefix}: {error}. "
                "OCULA_CACHE chooses another folder."
            ) from error
        return self.prefix

    @property
    def _receipt(self) -> Path:
        return self.prefix / "ocula-receipt.txt"

    @property
    def _order(self) -> str:
        # Packages have the prefix written into them, so a cache that was moved is set up again.
        return "\n".join([os.path.realpath(self.prefix), *self.specs])

    def _install(self) -> None:
        # What an interrupted set-up linked is not trusted; what it downloaded is used again.
        shutil.rmtree(self.prefix, ignore_errors=True)
        # Rattler's threads still call into Python for a moment after it returns, and crash an
        # interpreter that has begun to end.
        atexit.unregister(time.sleep)
        atexit.register(time.sleep, _SETTLING)
        # In a notebook this thread already runs an event loop.
        pool = ThreadPoolExecutor(1)
        try:
            pool.submit(asyncio.run, self._download_and_link()).result()
        except Exception as error:  # rattler's errors share no narrower base
            raise OculaError(
                f"Could not set up {self.title} from {CHANNEL}: {str(error).strip()}. Check the "
                "network and the free disk space, and try again: finished downloads are kept."
            ) from error
        finally:
            pool.shutdown(wait=False)
        self._receipt.write_text(self._order, encoding="utf-8")

    async def _download_and_link(self) -> None:
        import rattler

        downloads = self.prefix.parent / "downloads"
        solution = await rattler.solve(
            [CHANNEL],
            self.specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        records = [
            record
            for record in solution
            if not any(fnmatch(record.name.normalized, pattern) for pattern in self.omit)
            if record.name.normalized in self.only or not self.only
        ]
        sizes = {record.name.normalized: record.size or 0 for record in records}
        total = sum(sizes.values())
        print(
            f"Setting up {self.title}, once: {total / 1e6:.0f} MB from {CHANNEL} "
            f"into {self.prefix}",
            file=sys.stderr,
        )
        with progress(f"Downloading {self.title}", total) as advance:

            class Reporter(rattler.InstallerReporter):
                def on_link_start(self, operation: int, package_name: str) -> int:
                    advance(sizes.get(package_name, 0))
                    return operation

            reporter = Reporter()  # type: ignore[abstract]  # the other methods default to nothing
            await rattler.install(
                records, self.prefix, cache_dir=downloads / "packages", reporter=reporter
            )
