"""The steps that only R carries out. Each calls a function in `functions`, once for each group."""

from collections.abc import Sequence

from ocula.ggplot.script.formulas import formula
from ocula.ggplot.syntax import Code, call, columns, literal, name, text, vector
from ocula.state.figure import steps as s

_TESTS = {
    "t": "t.test",
    "student": "t.test",
    "wilcoxon": "wilcox.test",
    "anova": "oneway.test",
    "kruskal": "kruskal.test",
}


def estimate(step: s.Step, earlier: Sequence[s.Step]) -> list[Code]:
    match step:
        case s.KaplanMeier():
            return [_each(step.by, call("kaplan_meier", name(step.time), formula(step.event)))]
        case s.Stairs():
            return [_each(step.by, "stairs(pick(everything()))")]
        case s.AtRisk():
            return [_each(step.by, call("at_risk", name(step.time), literal(step.times)))]
        case s.LogRank():
            test = call("log_rank", name(step.time), formula(step.event), name(step.group))
            return [_each(step.by, test)]
        case s.CorrelationTest():
            pair = formula(step.x), formula(step.y)
            test = call("correlation_test", *pair, text(step.method), shows=literal(step.shows))
            groups = (*step.by, *filter(None, [step.group]))
            ordered = [call("arrange", name(step.group))] if step.group else []
            line = call("mutate", "text_line = 1.6 * row_number() - 0.6", _by=columns(step.by))
            return [_each(groups, test), *ordered, line]
        case s.GroupTest():
            return _group_test(step)
        case s.Corners():
            return ["bracket_corners()"]
        case s.Branches():
            seriation = next(
                one for one in earlier if isinstance(one, s.Seriate) and one.column == step.column
            )
            place = {"start": literal(step.start), "depth": literal(step.depth)}
            return [_each((), call("branches", tree(seriation), text(step.side), **place))]
        case s.Overlaps():
            return [_each(step.by, call("venn_regions", _members(step)))]
        case s.Outlines():
            return [_each((), call("venn_outlines", literal(step.sets)))]
    raise ValueError(f"There is no R for {step.step}")


def tree(step: s.Seriate) -> Code:
    linkage = "ward.D2" if step.linkage == "ward" else step.linkage
    profiles = map(name, (step.column, step.across, step.value))
    return call("cluster_tree", *profiles, text(step.distance), text(linkage))


def _each(groups: Sequence[str], result: Code) -> Code:
    return call("reframe", result, _by=columns(dict.fromkeys(groups)))


def _members(step: s.Overlaps) -> Code:
    if step.shape == "long":
        item, within = map(name, step.columns)
        return call("split", item, call("factor", within, literal(step.sets)))
    sets = vector(map(name, step.columns), "pick")
    if step.shape == "lists":
        return call("lapply", sets, "na.omit")
    return call("lapply", sets, '\\(flag) which(tolower(flag) %in% c("true", "yes", "y", "1"))')


def _group_test(step: s.GroupTest) -> list[Code]:
    value, group = name(step.value), name(step.group)
    cells = tuple(dict.fromkeys((*step.by, *filter(None, [step.within]))))
    direction = "TRUE" if step.mirrored else None
    place = call("axis_place", name(step.within or step.group), reverse=direction)
    steps = [call("mutate", f".place = {place}", _by=columns(step.by if step.compact else ()))]
    if step.within:
        offset = call("dodge_offset", group, reverse="TRUE" if step.dodged_backwards else None)
        steps.append(call("mutate", f".place = .place + {offset}", _by=columns(cells)))

    top = formula(step.top) if step.top else f"max({value})"
    bottom = f"2 * mean({value}) - .top" if step.top else f"min({value})"
    if step.log:
        bottom = f"min({value})"
    elif step.from_zero:
        top, bottom = f"max({top}, 0)", f"min({bottom}, 0)"
    each_group = columns(dict.fromkeys((*cells, step.group)))
    steps.append(call("mutate", f".top = {top}", f".bottom = {bottom}", _by=each_group))
    span = "diff(log10(range(.top, .bottom)))" if step.log else "diff(range(.top, .bottom))"
    steps.append(call("mutate", f".span = {span}", _by=columns(step.by if step.free else ())))

    ranked = step.test in ("wilcoxon", "kruskal")
    tested = f"log10({value})" if step.log and not ranked else value
    equal = "TRUE" if step.test in ("student", "anova") else None
    arguments = (tested, group, "pick(.place, .top, .span)", _TESTS[step.test])
    if step.pairs:
        pairs = vector(map(literal, step.pairs), "list")
        subject = name(step.subject) if step.subject else None
        tests = call("compare_pairs", *arguments, pairs=pairs, subject=subject, var__equal=equal)
    else:
        tests = call("compare_all", *arguments, var__equal=equal)
    label = "p_stars" if step.stars else "p_label"
    adjusted = f"p_adjusted = p.adjust(p, {text(step.correction)})"
    steps += [_each(cells, tests), call("mutate", adjusted, f"result = {label}(p_adjusted)")]
    if step.hide_ns:
        steps.append("filter(p_adjusted < 0.05)")
    heights = call(
        "bracket_heights",
        "pick(xmin, xmax, .top, .span)",
        log="TRUE" if step.log else None,
        share="FALSE" if step.within and not step.stars else None,
    )
    return [*steps, call("mutate", heights, _by=columns(cells)), "select(-.top, -.span)"]
