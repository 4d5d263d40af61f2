"""HTML, Markdown and plain text as headings, paragraphs, items and rows, each with its line."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, NavigableString, Tag, UnusualUsageWarning
from markdown_it import MarkdownIt

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "p", "li", "tr", "pre", "div", "dt", "dd", "blockquote", "figcaption"}
_BLOCKS |= {"caption", "section", "article", "main", "header", "footer", "body"}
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


@dataclass
class _Run:
    """The text that one element holds between those nested in it."""

    tag: Tag
    line: int | None
    strings: list[str] = field(default_factory=list)


def of_markdown(text: str, has_markup: bool) -> Iterator[Block]:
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


def of_html(html: str, is_rendered: bool = False) -> Iterator[Block]:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(html, "html.parser")
    for unseen in soup(_UNSEEN):
        unseen.extract()
    for power in soup("sup"):
        power.insert(0, "^")
    runs, line = [_Run(soup, 1)], None
    for node in soup.descendants:
        if isinstance(node, Tag):
            marked = str(node.get("data-line", ""))
            line = int(marked) if marked.isdecimal() else line if is_rendered else node.sourceline
            runs[-1].strings += ["\0"] * (node.name == "br")
        elif type(node) is NavigableString:
            own = next((tag for tag in node.parents if tag.name in _BLOCKS), soup)
            own = own.find_parent("tr") or own
            if own is not runs[-1].tag and node.strip():
                runs.append(_Run(own, line or 1))
            runs[-1].strings.append(node)
    return (block for run in runs if (block := _block(run, is_rendered)).text)


def unwrapped(text: str) -> str:
    """Prose on one line. Labelled lines, columns and short lines stay on their own."""
    lines = [line for line in text.translate(_LIGATURES).splitlines() if line.strip()]
    joined = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_own = _OWN_LINE.match(line[:200]) or len(before.strip()) < _SHORT_LINE
        joined += ["\n" if is_own else " ", " ".join(line.split())]
    return "".join(joined).strip()


def _block(run: _Run, keeps_lines: bool) -> Block:
    tag, raw = run.tag, "".join(run.strings)
    if tag.name == "tr":
        return Block(run.line, _row(tag), is_item=True, is_row=True)
    raw = raw if keeps_lines or tag.name == "pre" else " ".join(raw.split())
    text = "\n".join(filter(None, map(unwrapped, raw.split("\0"))))
    level = _HEADINGS.index(tag.name) + 1 if tag.name in _HEADINGS else 0
    if tag.name == "p" and (link := tag.find("a")) and _plain(link) == text and "/" not in text:
        return Block(run.line, "")
    if tag.name == "p" and (bold := tag.find(["strong", "b"])):
        is_title = _plain(bold) == text and len(text) < 80 and text[-1:] not in ":.!"
        level = _BOLD_LEVEL * is_title
    if tag.name == "p" and (numbered := _NUMBERED_TITLE.fullmatch(text)):
        level = level or 2 + numbered[1].count(".")
    is_item = tag.name in ("li", "dd") or bool(tag.parent and tag.parent.name == "li")
    return Block(run.line, text, level, is_item)


def _row(row: Tag) -> str:
    """Each cell after its column's title; nothing for the row of titles itself."""
    table = row.find_parent("table")
    first = (table and table.find("tr")) or row
    cells = [_plain(cell) for cell in row(["td", "th"])]
    if first.find("td"):
        return ": ".join(cells[:2]) + "".join(f"; {cell}" for cell in cells[2:])
    pairs = zip(map(_plain, first("th")), cells, strict=False) if first is not row else ()
    return "; ".join(f"{title}: {cell}".lstrip(": ") for title, cell in pairs if cell)


def _plain(tag: Tag) -> str:
    return " ".join(tag.get_text(" ").split())
