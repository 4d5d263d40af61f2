"""PDF, Markdown, text and HTML files as passages."""

import logging
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from bs4 import UnicodeDammit

from ocula.errors import OculaError
from ocula.knowledge.documents.markup import Block, of_html, of_markdown, unwrapped
from ocula.knowledge.documents.passages import Passage, files_named, sentences_of
from ocula.sources.readme import is_readme
from ocula.wording import byte_size, listing, plural

LARGEST_TEXT = 5 * 2**20
LARGEST_PDF = 200 * 2**20
MOST_PAGES = 2000
_LONGEST_PASSAGE = 1200
_LEAST_LETTERS = 20
"""A scanned page may still carry a page number or a stamp as text."""
_MARKDOWN, _HTML, _TEXT = (".md", ".markdown"), (".html", ".htm", ".xhtml"), (".txt", ".rst")
_LABEL_OR_SCRAP = re.compile(r"[^:.\n]{1,40}:( |$)|[^.]{1,30}$")


@dataclass(frozen=True)
class Reading:
    passages: list[Passage]
    pages: int | None = None
    warning: str = ""


def is_document(path: Path) -> bool:
    return path.suffix.lower() in (".pdf", *_MARKDOWN, *_HTML, *_TEXT) or is_readme(path)


def read(path: Path) -> Reading:
    suffix = path.suffix.lower()
    if not is_document(path):
        raise OculaError(f"{path.name} is not a PDF, Markdown, text or HTML file.")
    try:
        if path.stat().st_size > (most := LARGEST_PDF if suffix == ".pdf" else LARGEST_TEXT):
            raise OculaError(f"{path.name} is larger than {byte_size(most)}; add it in parts.")
        reading = _of_pdf(path) if suffix == ".pdf" else _of_text(path)
    except OSError as error:
        raise OculaError(f"Cannot read {path.name}: {error.strerror}.") from error
    if not reading.passages:
        raise OculaError(f"{path.name} has no text.")
    return reading


def _of_text(path: Path) -> Reading:
    encodings = ["utf-8", "cp1252", "latin-1"]
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise OculaError(f"{path.name} is not text.")
    suffix = path.suffix.lower()
    blocks = of_html(text) if suffix in _HTML else of_markdown(text, suffix in _MARKDOWN)
    return Reading(list(_passages(path, blocks)))


def _of_pdf(path: Path) -> Reading:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = pypdf.PdfReader(path).pages
        if len(pages) > MOST_PAGES:
            raise OculaError(f"{path.name} has more than {MOST_PAGES:,} pages; add it in parts.")
        texts = [page.extract_text().encode(errors="replace").decode() for page in pages]
    except (OculaError, OSError):
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise OculaError(f"{path.name} is encrypted; save a copy with no password.") from error
    except Exception as error:  # pypdf lets errors of every kind out of a damaged file
        raise OculaError(f"{path.name} is damaged, or is not a PDF: {error}") from error
    blank = [n for n, text in enumerate(texts, 1) if sum(map(str.isalpha, text)) < _LEAST_LETTERS]
    if len(blank) == len(texts):
        raise OculaError(
            f"{path.name} has no text; it may be scanned. Run OCR on it first, as with ocrmypdf."
        )
    passages = [
        passage
        for number, text in enumerate(texts, 1)
        for passage in _passages(path, [Block(None, unwrapped(_dehyphenated(text)))], number)
    ]
    which = listing(map(str, blank), most=8)
    warning = f"{path.name} has no text on {plural(len(blank), 'page')} (scanned?): {which}."
    return Reading(passages, len(texts), warning * bool(blank))


def _dehyphenated(text: str) -> str:
    return re.sub(r"(?<=[a-z]) ?-\n(?=[a-z])", "", text)


def _passages(path: Path, blocks: Iterable[Block], page: int | None = None) -> Iterator[Passage]:
    headings: dict[int, str] = {}
    subjects: list[str] = []
    for block in _gathered(blocks):
        if block.level:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = textwrap.shorten(block.text, 100, placeholder="…")
            subjects = next(filter(None, map(files_named, reversed(headings.values()))), [])
            continue
        for text in _pieces(block.text):
            named = files_named(text)
            section, about = "\n".join(headings.values()), "\n".join(named or subjects)
            yield Passage(str(path), page, block.line, section, about, text)
            # An entry of a list speaks for itself, and prose for what follows it.
            subjects = subjects if block.is_item else named or subjects


def _gathered(blocks: Iterable[Block]) -> Iterator[Block]:
    """Items, labelled lines and scraps join what leads into them, unless they name other data."""
    held = None
    for block in blocks:
        is_field = bool(_LABEL_OR_SCRAP.match(block.text))
        if (
            held
            and not (held.level or block.level or held.is_row or block.is_row)
            and (block.is_item or is_field or held.text.endswith(":"))
            and len(held.text + block.text) < _LONGEST_PASSAGE
            and not (files_named(block.text) and (block.is_item or files_named(held.text)))
        ):
            held = replace(held, text=f"{held.text}\n{block.text}")
            continue
        if held:
            yield held
        held = block
    if held:
        yield held


def _pieces(text: str) -> Iterator[str]:
    """None is long, and none has lines on different data files."""
    piece, subjects = "", list[str]()
    for line in text.split("\n"):
        named = files_named(line)
        if named and subjects and named != subjects:
            yield piece.strip()
            piece = ""
        subjects = named or subjects
        for sentence in sentences_of(line):
            for start, end in pairwise([*range(0, len(sentence), _LONGEST_PASSAGE), None]):
                if piece and len(piece) + len(sentence[start:end]) > _LONGEST_PASSAGE:
                    yield piece.strip()
                    piece = ""
                piece += f"{sentence[start:end]} "
        piece = piece.rstrip() + "\n"
    if re.search(r"\w", piece):
        yield piece.strip()
