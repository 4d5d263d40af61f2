"""A model's R code within a figure's script: what it may use, and what actions add after it."""

import re
from functools import cache

from ocula.errors import Refusal
from ocula.ggplot.syntax import Code, call, chain, given, literal, name, text
from ocula.runtime.r.installation import require_r
from ocula.state.figure import Panel
from ocula.state.figure.grammar import Scale, Theme
from ocula.state.figure.intent import Intent
from ocula.wording import listing

_FORBIDDEN = {
    r"system2?|shell|pipe|Sys\.(setenv|getenv)|setwd|source|quit|q": "",
    r"install\.packages|download\.file|url|socketConnection": ", since there is no network",
    r"read[._]\w+|readRDS|readLines|load|fread": ", since the table is given as `data`",
    r"ggsave|pdf|png|svg|write[._]\w+|saveRDS|unlink|file\.\w+": ", since Ocula saves the files",
}
_TEXT_AND_COMMENTS = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|#[^\n]*""")
_THEME = ("name", "legend", "font", "font_size")


@cache
def installed_packages() -> frozenset[str]:
    r = require_r()
    libraries = [folder / own for folder in r.folders for own in ("", "library", "lib/R/library")]
    return frozenset(found.parent.name for one in libraries for found in one.glob("*/DESCRIPTION"))


def screen(code: str) -> None:
    """Quick, clear refusals; the sandbox is the boundary."""
    bare = _TEXT_AND_COMMENTS.sub('""', code)
    for names, reason in _FORBIDDEN.items():
        if found := re.search(rf"(?<![\w.$])({names})\s*\(", bare):
            raise Refusal(f"The R code may not call {found[1]}(){reason}.")
    attached = re.findall(r"^[^#\n]*\b(?:library|require)\(\s*[\"']?([\w.]+)", code, re.MULTILINE)
    used = dict.fromkeys([*attached, *re.findall(r"([A-Za-z][\w.]*):::?[A-Za-z.`]", bare)])
    if missing := [package for package in used if package not in installed_packages()]:
        raise Refusal(f"The R code needs {listing(missing)}, which this R does not have.")


def beyond_reach(intent: Intent, code: str) -> bool:
    """Whether it asks for something that could only be done within the code."""
    scales = {a: s for a, s in intent.scales.items() if s != Scale(shown=True)}
    if scales and "patchwork" in code:
        return True
    reachable = Intent(
        steps=intent.steps,
        theme=Theme(**{own: getattr(intent.theme, own) for own in _THEME}),
        scales={a: Scale(title=s.title) for a, s in scales.items() if a in ("x", "y")},
        subtitle=intent.subtitle,
        caption=intent.caption,
    )
    return intent.but(scales=scales) != reachable


def plot_code(panel: Panel, table: Code, suffix: str, background: str) -> Code:
    """It leaves the plot in `p` and its table in `plotted`, each with the panel's suffix."""
    assert panel.program
    values = (f"{name(key)} = {literal(value)}" for key, value in panel.program.parameters.items())
    author = f"The plugin {panel.program.plugin}" if panel.program.plugin else "A language model"
    lines = [
        f"# {author} wrote the code from here to the end of this section.",
        f"data <- {table}",
        f"params <- {call('list', *values)}",
        "",
        panel.program.code.strip(),
        "",
        'stopifnot("The code must leave a ggplot in `p`." = exists("p") && is_ggplot(p))',
    ]
    # In a layout of several plots, `+` would reach only the last.
    is_layout = "patchwork" in panel.program.code
    words, look = _words(panel, is_layout), _look(panel, background)
    lines += [f"p <- {chain('p', words, '+')}"] * bool(words)
    lines += [f"p <- {chain('p', look, '&' if is_layout else '+')}"] * bool(look)
    code = "\n".join(lines)
    code = f"p{suffix} <- local({{\n{code}\np\n}})" if suffix else code
    own = f"p{suffix}$data"
    return f"{code}\nplotted{suffix} <- if (is.data.frame({own})) {own} else {table}"


def _words(panel: Panel, is_layout: bool) -> list[Code]:
    intent = panel.intent
    headings = {"title": panel.title, "subtitle": intent.subtitle, "caption": intent.caption}
    headings |= {str(axis): scale.title for axis, scale in intent.scales.items()}
    named = {key: text(own) if own else "NULL" for key, own in headings.items() if own is not None}
    return [call("plot_annotation" if is_layout else "labs", **named)] * bool(named)


def _look(panel: Panel, background: str) -> list[Code]:
    theme = panel.intent.theme
    elements: dict[str, Code] = {}
    if theme.legend and " " in theme.legend:
        corner = literal((float("right" in theme.legend), float("top" in theme.legend)))
        elements = {"legend__position": '"inside"', "legend__position__inside": corner}
        elements["legend__justification__inside"] = corner
    elif theme.legend:
        elements["legend__position"] = text(theme.legend)
    if theme.font or theme.font_size:
        size, family = given(theme.font_size), given(theme.font)
        elements["text"] = call("element_text", size=size, family=family)
    if background != "#ffffff":
        paper = call("element_rect", fill=text(background), colour="NA")
        elements |= dict.fromkeys(("plot__background", "panel__background"), paper)
        elements["legend__background"] = "element_blank()"
    return [f"theme_{theme.name}()"] * bool(theme.name) + [call("theme", **elements)] * bool(
        elements
    )
