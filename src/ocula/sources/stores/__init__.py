"""Data that is stored in chunks and at several resolutions, on disk or behind a URL."""

from urllib.parse import urlsplit

from ocula.settings import Settings
from ocula.sources.addresses import is_url
from ocula.sources.base import Source
from ocula.sources.stores.transport.downloads import download, fetch
from ocula.sources.stores.transport.parts import PartedFile

__all__ = ["PartedFile", "download", "fetch", "open_store"]


def open_store(address: str, settings: Settings) -> Source:
    """By its absolute path or its whole URL. Whatever is not named as IDX is taken for Zarr."""
    path = (urlsplit(address).path if is_url(address) else address).lower()
    if path.endswith((".idx", ".midx")) or (is_url(address) and "mod_visus" in path):
        from ocula.sources.stores.idx.reader import Idx

        return Idx(address, settings)
    from ocula.sources.stores.zarr.reader import Zarr

    return Zarr(address, settings)
