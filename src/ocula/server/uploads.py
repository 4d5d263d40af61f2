"""Files that a browser sends, kept in batches for as long as a study names them."""

import re
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from pathlib import Path

import anyio

from ocula.errors import OculaError
from ocula.server.errors import Missing, TooLarge, WrongKind
from ocula.server.schemas.start import Upload
from ocula.sources.labels import LABEL_SUFFIXES
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, is_dicom, suffix_of
from ocula.store.journal import Journal
from ocula.wording import byte_size

BATCH = r"^[0-9a-f]{16}$"
UPLOAD_LIMIT = 2 * 2**30
REFERENCE_LIMIT = 20 * 2**20
SUFFIXES = sorted({*DATA_SUFFIXES, *TABLE_SUFFIXES})
_COMPANIONS = (*LABEL_SUFFIXES, ".zraw", ".gz", ".bin", ".dat", ".md")
"""What a header may name, or a reader look for beside its file."""
_LONGEST_NAME = 200
_SPARE_DISK = 2**28
_KEPT_SECONDS = 24 * 3600


async def receive(body: AsyncIterator[bytes], length: int | None, path: Path, limit: int) -> int:
    """Nothing is left of a file that is refused or cut short."""
    too_large = TooLarge(f"That is over the limit of {byte_size(limit)} for an upload.")
    if (length or 0) > limit:
        raise too_large
    size = 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if (length or 0) + _SPARE_DISK > shutil.disk_usage(path.parent).free:
            raise TooLarge(f"There is no room for that on the disk that holds {path.parent}.")
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in body:
                if (size := size + len(chunk)) > limit:
                    raise too_large
                await file.write(chunk)
        if not size:
            raise WrongKind("That file is empty.")
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise OculaError(f"Cannot keep the upload: {error.strerror}.") from error
        raise
    return size


async def upload(
    body: AsyncIterator[bytes], length: int | None, name: str, batch: str | None, root: Path
) -> Upload:
    name, folder = _plain(name), root / (batch or secrets.token_hex(8))
    path, suffix = folder / name, suffix_of(Path(name))
    wrong = WrongKind(
        f"Ocula cannot read {name}. It takes tables (such as .csv, .tsv, .xlsx, .parquet) and "
        "volumes or meshes (such as .nii, .nrrd, .dcm, .tif, .nc, .h5, .vti, .vtu)."
    )
    is_named = suffix in SUFFIXES or suffix in _COMPANIONS
    # Scanners give their slices no suffix, or numbers with dots between.
    if not (is_named or re.fullmatch(r"(\.\d+)?", suffix)):
        raise wrong
    if batch and not folder.is_dir():
        raise Missing(f"There is no batch {batch}.")
    draft = folder / f".{secrets.token_hex(8)}"
    try:
        size = await receive(body, length, draft, UPLOAD_LIMIT)
        if not (is_named or is_dicom(draft)):
            raise wrong
        if path.exists():
            raise OculaError(f"This batch has a file {name} already.")
        draft.rename(path)
    except TooLarge as error:
        raise TooLarge(f"{error} Open {name} from a served folder instead.") from None
    finally:
        draft.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
    return Upload(name=name, source=str(path), bytes=size, batch=folder.name, folder=str(folder))


def _plain(name: str) -> str:
    """The last part of it, as a name that is no hidden file's."""
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1])).strip().lstrip(".")
    if not name or len(name.encode()) > _LONGEST_NAME:
        raise OculaError(f"A file's name needs from 1 to {_LONGEST_NAME} bytes.")
    return name


def sweep(root: Path, journal: Journal) -> None:
    """Delete the batches that are a day old and that no study names."""
    # With a journal that cannot be read, nothing is known to be unused.
    with suppress(OSError, OculaError):
        old = (one for one in root.iterdir() if time.time() - one.stat().st_mtime > _KEPT_SECONDS)
        unused = {one.name for one in old if re.fullmatch(BATCH, one.name)}
        records = _records(journal)
        while unused and (record := next(records, None)):
            unused = {batch for batch in unused if batch not in record}
        for batch in unused:
            shutil.rmtree(root / batch, ignore_errors=True)


def _records(journal: Journal) -> Iterator[str]:
    """The whole journal as text. The studies' sources come first, and settle most batches."""
    studies = [*journal.untouched(), *journal.studies()]
    yield from (study["source"] for study in studies)
    for study in studies:
        yield repr((journal.find(study["study"]), journal.turns(study["study"])))
