"""HTML, Markdown and plain text as headings, paragraphs, items and rows, each with its line."""

import re
import unicodedata
from dataclasses import dataclass
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "p", "li", "pre", "div", "dt", "dd", "blockquote", "figcaption", "caption"}
_BLOCKS |= {"section", "article", "main", "header", "footer", "ul", "ol", "details", "hr"}
_UNSEEN = ("script", "style", "title", "nav", "template", "noscript", "svg", "summary")
_BOLD_LEVEL = 7
_OWN_LINE = re.compile(r'\s*(?:["\w][\w ."()/-]{0,40}(?::|\s[=–—-])\s|[•*-] |\S.*\S(?:   |\t))')
_NUMBERED_TITLE = re.compile(r"(\d(?:\.\d\d?)*) [A-Z][a-z][^.\d\n]{2,110}")
_SHORT_LINE = 30
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


@dataclass(frozen=True)
class Block:
    line: int | None
    text: str
    level: int = 0
    """Of a heading."""
    is_item: bool = False
    is_row: bool = False


def of_markdown(text: str, has_markup: bool) -> list[Block]:
    """Plain text has Markdown's headings, lists and tables often enough, but not its emphasis."""
    parser = MarkdownIt("commonmark", {"html": has_markup}).enable("table")
    if not has_markup:
        parser.disable(["code", "emphasis", "escape"])
    tokens = parser.parse(text)
    for token in tokens:
        if token.map and token.type == "html_block":
            token.content = f'<p data-line="{token.map[0] + 1}"></p>{token.content}'
        elif token.map:
            token.attrSet("data-line", token.map[0] + 1)
    return of_html(parser.renderer.render(tokens, parser.options, {}), is_rendered=True)


def of_html(html: str, is_rendered: bool = False) -> list[Block]:
    page = _Page(is_rendered)
    page.feed(f"{html}</table>")
    page.close()
    return page.blocks


def unwrapped(text: str) -> str:
    """Prose on one line. Labelled lines, columns and short lines stay on their own."""
    lines = [line for line in text.translate(_LIGATURES).splitlines() if line.strip()]
    joined = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_own = _OWN_LINE.match(line[:200]) or len(before.strip()) < _SHORT_LINE
        joined += ["\n" if is_own else " ", " ".join(line.split())]
    return "".join(joined).strip()


class _Page(HTMLParser):
    """It builds no tree, since pages often leave their paragraphs and cells unclosed."""

    def __init__(self, is_rendered: bool) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._is_rendered, self._line, self._start = is_rendered, 1, 0
        self._tag, self._unseen, self._is_item = "", "", False
        self._marks: set[str] = set()
        self._strings: list[str] = []
        self._common = {"bold", "link"}
        """The marks that all of the block's text has."""
        self._titles: list[str] = []
        self._cells: list[str] = []
        self._has_data = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen or tag in _UNSEEN:
            self._unseen = self._unseen or tag
            return
        self._end_at(tag)
        if (marked := dict(attrs).get("data-line") or "").isdecimal() and self._is_rendered:
            self._line = int(marked[:9])
        if tag in ("td", "th"):
            self._cells.append("")
            self._has_data |= tag == "td"
        self._tag = tag if tag in _BLOCKS else self._tag
        self._is_item |= tag in ("li", "dd")
        self._marks |= _mark_of(tag)
        self.handle_data({"br": "\0", "sup": "^"}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._unseen = "" if tag in (self._unseen, "table") else self._unseen
        self._end_at(tag)
        self._is_item &= tag not in ("li", "dd", "ul", "ol", "dl")
        self._marks -= _mark_of(tag)

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        if data.strip():
            self._start = self._start or (self._line if self._is_rendered else self.getpos()[0])
            self._common &= self._marks
        if self._cells:
            self._cells[-1] += data.replace("\0", " ")
        else:
            self._strings.append(data)

    def _end_at(self, tag: str) -> None:
        if tag in _BLOCKS and self._cells:
            self._cells[-1] += " "
        elif tag in (*_BLOCKS, "tr", "table"):
            if (block := self._row() if self._cells else self._paragraph()).text:
                self.blocks.append(block)
            self._strings, self._cells, self._common = [], [], {"bold", "link"}
            self._tag, self._start, self._has_data = "", 0, False
            self._titles = [] if tag == "table" else self._titles

    def _paragraph(self) -> Block:
        raw = "".join(self._strings)
        raw = raw if self._is_rendered or self._tag == "pre" else " ".join(raw.split())
        text = "\n".join(filter(None, map(unwrapped, raw.split("\0"))))
        if self._tag in _HEADINGS:
            return Block(self._start, text, _HEADINGS.index(self._tag) + 1)
        if self._is_item or self._tag != "p":
            return Block(self._start, text, is_item=self._is_item)
        if "link" in self._common and "/" not in text:
            return Block(self._start, "")
        if numbered := _NUMBERED_TITLE.fullmatch(text):
            return Block(self._start, text, 2 + numbered[1].count("."))
        is_title = "bold" in self._common and len(text) < 80 and text[-1:] not in ":.!"
        return Block(self._start, text, _BOLD_LEVEL * is_title)

    def _row(self) -> Block:
        """Each cell after its column's title; nothing for the row of titles itself."""
        cells = [" ".join(cell.split()) for cell in self._cells]
        if not self._has_data:
            self._titles, parts = cells, []
        elif self._titles:
            pairs = zip(self._titles, cells, strict=False)
            parts = [f"{title}: {cell}".lstrip(": ") for title, cell in pairs if cell]
        else:
            parts = [": ".join(filter(None, cells[:2])), *filter(None, cells[2:])]
        return Block(self._start, "; ".join(parts), is_item=True, is_row=True)


def _mark_of(tag: str) -> set[str]:
    return {"bold"} if tag in ("b", "strong") else {"link"} if tag == "a" else set()
