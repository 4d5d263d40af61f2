"""One large file behind a URL, read in parts."""

from collections.abc import Callable, Sequence
from functools import partial

from ocula.settings import Settings
from ocula.sources.addresses import public
from ocula.sources.meter import Meter
from ocula.sources.stores.failures import failures
from ocula.sources.stores.transport.buckets import web_address
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import RUN_BYTES, Content, Span, runs
from ocula.sources.stores.transport.web import WebFile, WebFolder, WholeOnly

_UNDER_WAY_BYTES = 48 * 2**20


class PartedFile:
    def __init__(self, url: str, settings: Settings) -> None:
        self._subject = public(url)
        self.size: int | None = None
        """None where the server sends only whole files, and `read` cannot serve."""
        self.version = ""
        with failures(self._subject):
            self._url = web_address(url)
            self._folder = WebFolder(self._url, settings)
            self._folder.largest_whole = 0
            try:
                said = self._open(Crew())[1].headers
            except WholeOnly:
                return
        total = said.get("content-range", "").rpartition("/")[2]
        self.size = int(total) if total.isdigit() else None
        self.version = said.get("etag") or said.get("last-modified", "")

    def read(self, spans: Sequence[Span], use: Callable[[int, bytes], None], meter: Meter) -> None:
        """Call `use`, from several threads, with each span's position in `spans` and its bytes."""

        def hand_out(run: list[tuple[slice, int]], content: Content) -> None:
            for part, place in run:
                use(place, bytes(memoryview(content.body or b"")[part]))

        largest = max([RUN_BYTES, *(length for _, length in spans)])
        crew = Crew(meter, min(max(_UNDER_WAY_BYTES // largest, 1), self._folder.hands))
        meter.count(chunks=len(spans))
        with failures(self._subject):
            # One request settles the file's version, and so all that the cache holds of it.
            file, _ = self._open(crew)
            joined = runs((span, place) for place, span in enumerate(spans))
            crew.run(partial(file.read, partial(hand_out, run), at[1], at) for at, run in joined)

    def _open(self, crew: Crew) -> tuple[WebFile, Content]:
        file = WebFile(self._folder, self._url, "it", crew)
        first = crew.map(lambda _: file.read(lambda content: content, 1, (0, 1)), ["it"])["it"]
        if first.body is None:
            raise ValueError("the server has no such file")
        return file, first
