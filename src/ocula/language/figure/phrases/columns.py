"""New columns, bins, and new names for columns and categories."""

import re
from typing import Any

from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.categories import Holders, Levels
from ocula.state.figure import Column, call
from ocula.state.figure.expressions import level_text


def add_phrases(book: Phrasebook) -> None:
    book.rule(
        "name",
        "<name:quoted> | !(that|which|for|with|by|to|from|of|as|based|is|in|called|named|and"
        "|where) <name:word>",
        lambda name: str(name),
    )
    book.rule("field", "column|variable|field|factor|feature|metric|category")
    book.rule("sort_of", "new|derived|categorical|binary|grouping|numeric|calculated|additional")
    book.rule("naming", "called|named | (call|name) it|this|that|result [<field>]")
    book.rule(
        "makes",
        "create|add|make|define|calculate|compute|derive|generate|mutate|creating|calculating",
    )
    book.build(
        "define",
        "[<makes>] {<sort_of>} <field> [,] <naming> <value:name>"
        " | [<makes>] <sort_of> {<sort_of>} <field> [,|:] <value:name>"
        " | <makes> <field> [,|:] <value:name>",
        cost=0.1,
    )
    book.build(
        "define",
        "<naming> !(axis|legend) <value:name> | <makes> [new] <value:name> <field> !<chart>",
        cost=0.5,
    )
    book.build(
        "define",
        "<makes> !(<plot>|<exact>|<statistic>|<chart>|it) <value:name>"
        " &(=|:|as|from | by dividing|subtracting|taking | where|that|which)"
        " | [let] !(<column>|<level>|x|y|n|r|p|fill|color|size|alpha|shape|title) <value:name>"
        " &(=|be <measure>)",
        cost=0.9,
    )
    book.build(
        "define",
        "(^ | define|let) !(<column>|<makes>|x|y|set|make|use|plot|and|with) <one:word>"
        " !(<column>|x|y|axis|size|color) <other:word> &(= <numeric> <operator>)",
        lambda one, other: f"{one} {other}",
        cost=-1,
    )
    book.build(
        "define",
        "<makes> !(<plot>|<chart>|<exact>) <value:name>"
        " ((that|which) is|equals | equal to|= | as) &(<statistic> of <numeric> | <measure>)",
        cost=0.5,
    )
    book.say("define", "[<makes>] <sort_of> {<sort_of>} <field> | <makes> <field> !<chart>", "")
    book.say(
        "define",
        "categorize|categorizes|categorizing|classify|classifies|classifying|dichotomize|define"
        "|defined | flag !([in] <color>)",
        "",
    )
    book.category(
        "scaled_by",
        {
            "/": "/ | divide|dividing|divided [it|them] by",
            "*": "* | multiply|multiplying|multiplied [it|them] by",
        },
    )
    book.build(
        "conversion",
        "[convert|converted|express|expressed|change|show] <column:numeric> [converted]"
        " [from <word>] to|into|in <unit:word>"
        " ['('|,] [by|i.e] [<numeric>] <op:scaled_by> <n:figure> [')']",
        lambda column, unit, op, n: (f"{column.column}_{unit}", call(op, column, n)),
        cost=-1,
    )
    book.build(
        "conversion",
        "<column:numeric> is|are [measured|given|recorded] in <word> .|,|;|- [so] <op:scaled_by>"
        " <n:figure> (to get|give|make [it] | for|into) <unit:word>",
        lambda column, unit, op, n: (f"{column.column}_{unit}", call(op, column, n)),
        cost=-1,
    )
    book.say(
        "otherwise",
        "otherwise|else | everything|everyone else | [all] others|rest|remainder"
        " | [all] other|remaining <noun>|<marks>|ones",
    )
    book.build(
        "split_at",
        "split|cut|divide|dichotomize [<noun> by] <column:numeric> at <n:amount>"
        " !(and|, <number>) !into",
        lambda column, n: (column.column, n),
        cost=0.5,
    )
    book.build(
        "split_at",
        "split|cut|divide|dichotomize [<noun> by] <column:numeric> at median"
        " &($|.|;|and|then | , and|then|compare|plot)",
        lambda column: (column.column, None),
        cost=0.5,
    )
    book.say(
        "bin",
        "bin|binned|binning|cut|discretize|bucket|bucketed"
        " | group|split|divide|partition|stratify|carve|slice|chop|break &(<numeric> [up] into)",
    )
    quantiles = {
        "halves": 2,
        "thirds": 3,
        "tertiles": 3,
        "tertile": 3,
        "terciles": 3,
        "quartiles": 4,
        "quartile": 4,
    }
    book.lexicon.update("quantiles", quantiles | {"quintiles": 5, "quintile": 5, "deciles": 10})
    book.rule("bins", "groups|bins|categories|classes|intervals|ranges|bands|brackets|levels")
    book.build("cuts", "<n:quantiles> [groups]", lambda n: {"count": n, "quantiles": True})
    book.build(
        "cuts",
        "<n:count> (equal|equally size|sized | quantile) <bins> | <n:count> quantiles",
        lambda n: {"count": n, "quantiles": True},
    )
    book.build(
        "cuts",
        "into <n:count> [equal [width]] <bins>|clusters | <n:count> clusters",
        lambda n: {"count": n},
    )
    book.say(
        "cuts",
        "median split|cutoff | (split|cut|dichotomized|divided) at|by|on median"
        " | above and|or|vs|versus|/ below median | below and|or|vs|versus|/ above median",
        {"count": 2, "quantiles": True},
    )
    book.say("cuts", "decade|decades", {"width": 10})
    book.build(
        "cuts",
        "<n:number> <unit> groups|intervals|bands|brackets|ranges | <bins> of <n:amount>",
        lambda n: {"width": n},
        cost=1.01,
    )
    book.build(
        "cuts",
        "(above|over and|or|vs|versus|/ below|under | below|under and|or|vs|versus|/ above|over)"
        " <n:amount>",
        lambda n: {"breaks": (n,)},
    )
    book.say("high_low", "high and|or|vs|versus|/ low | low and|or|vs|versus|/ high")
    _add_names(book)
    book.rule("transforms", "transform|transformed|transformation|transforming")
    book.build(
        "transformation",
        "[take|apply] <op:function> (<transforms> !(<which>|scale|scales)"
        " | '(' (x|count|counts|value|expression"
        " | !<exact> <word>) + <offset:number> ')' [<transforms>])"
        " | take|apply <op:logarithm> &(of|to)"
        " | <op:logarithm> &(values|data|counts|expression|them|it|cpm)",
        lambda op, offset=0: (op, offset),
        cost=0.9,
    )
    book.say("transformation", "^ (z score | zscore|standardize) &<numeric>", ("zscore", 0), cost=0)
    book.build(
        "offset",
        "(pseudocount | pseudo count) [of|=] <value:number>"
        " | adding|add|plus|+ !(one !(first|to|$|.|,|and)) <value:number> [first]",
    )


def _add_names(book: Phrasebook) -> None:
    book.rule(
        "recode", "recode|recoded|relabel|relabeled|rename|renamed|replace|coded|change|label|call"
    )
    book.rule("becomes", "=|is|are|means|:|→ | - > | = > | stands for | should be|read")
    book.rule(
        "new_name",
        "<name:quoted> | !(<color>|<plot>|<column>|first|last|left|right|reference|event"
        "|censored|each|every|all|in|on|at|shown|colored|dashed|dotted|solid|<shape>)"
        " <name:any_name>",
        lambda name: name,
    )
    book.rule("any_name", "<name:quoted>", lambda name: name)
    book.rule(
        "any_name",
        "!(<quoted>|'('|,|.) <name:text> &($|,|.|;|and|then|')'|/)",
        lambda name: (
            str(name)
            if len(name.split()) <= 4 and not re.search(r"[,;()]|\b(and|then)\b|[.!?]( |$)", name)
            else None
        ),
        cost=-0.5,
    )
    book.rule(
        "renamed", "<old:any_level> <becomes> <new:new_name>", lambda old, new: (old, new, True)
    )
    book.rule(
        "renamed",
        "<old:any_level> as|to|with|for <new:new_name>",
        lambda old, new: (old, new, False),
    )
    book.rule("renamed", "<old:any_level> <new:quoted>", lambda old, new: (old, new, False))
    book.build(
        "recoding",
        "[<cue:recode>] [<column:column> [values|levels|labels] [is coded [as]"
        " | so [that]] [:|,|where]] ['('] <+pairs:renamed>"
        " {(,|;|/|and | , and) [<+again:column>] <+pairs:renamed>} [')']"
        " [.|,|; [so] label|call|name|show|rename them [as] <+spelt:name> {, <+spelt:name>}"
        " and <+spelt:name>]",
        _recoding,
    )
    book.build(
        "recoding",
        "merge|combine|pool|collapse|lump|group|join <levels:levels> [together] into|as|to"
        " [one|single group|category [called|named]] <name:any_name>"
        " {(,|;|and | , and) [call|rename|label] [<column>] <+more:renamed>}",
        lambda levels, name, more=(): _recoding(((levels.holders, name, True), *more), cue=True),
    )
    book.build(
        "recoding",
        "merge|combine|pool|collapse|lump <levels:levels> [together]"
        " [into one|single [group|category|curve]]",
        _merged,
    )
    book.build(
        "renaming",
        "rename|relabel [column] <column:column> [column] to|as <name:any_name>",
        lambda column, name: (column.column, name),
    )


def _recoding(
    pairs: tuple[tuple[Holders, str, bool], ...],
    column: Column | None = None,
    cue: object = None,
    again: tuple[Column, ...] = (),
    spelt: tuple[str, ...] = (),
) -> Any:
    """The column if it was named, and the new names by the columns that they could be for."""
    if spelt:
        if len(spelt) != len(pairs):
            return None
        same = {new.lower(): new for new in spelt}
        pairs = tuple(
            (old, same.get(new.lower(), other), firm)
            for (old, new, firm), other in zip(pairs, spelt, strict=True)
        )
    names = [name for name in pairs[0][0] if all(name in old for old, *_ in pairs)]
    names = [name for name in names if column is None or name == column.column]
    names = [name for name in names if all(one.column == name for one in again)]
    coded = bool(names) and not isinstance(pairs[0][0][names[0]][0], str)
    if not names or not (cue is not None or len(pairs) > 1 or (coded and column and pairs[0][2])):
        return None
    labels = {
        name: [(value, new) for old, new, _ in pairs for value in old[name]] for name in names
    }
    return column and column.column, labels, column is not None


def _merged(levels: Levels) -> Any:
    name = " + ".join(map(level_text, next(iter(levels.holders.values()))))
    return _recoding(((levels.holders, name, True),), cue=True) if levels.count > 1 else None
