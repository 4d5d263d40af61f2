"""Turntables and animations over time."""

from ocula.actions.scene import Turntable
from ocula.language.grammar import Grammar


def add_phrases(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("turntable", dict.fromkeys(Turntable.words, True))
    rule(
        "movie",
        "animation|movie|video|gif|film|cine|anim | animated gif | [short|little] clip &of"
        " | short|little animation|movie|video|gif | (animation|movie|video) loop|clip|file",
    )
    rule(
        "circling",
        "rotating|spinning|orbiting|orbit|rotation|spin|revolving|turning|revolution|circling"
        " | going round|around",
    )
    rule("full_turn", "[full] 360 [°|degree|degrees|deg] | full|complete")
    rule("filmed", "it | this | the <subject>|<whole>|camera | a")
    for turntable in (
        "[<full_turn>] (<turntable> [<movie>] | <circling> <movie>) | <full_turn> <movie>",
        "360 [°|degree|degrees|deg] <circling>|view|turn"
        " | (record|film) a|an|the [<full_turn>] <circling>",
        "(<movie>|animate|animated) [of|with] [<filmed>] [<full_turn>] <circling>"
        " [around|round [it]] [<full_turn>]",
        "<movie> [that|which] (go~ | fly~ | circle~ | orbit~ | rotate~ | spin~) [all the way]"
        " [around|round] [it]",
        "^ [a] 360 &($|please) | make|have|let it (spin|rotate|revolve | go round|around)"
        " &(<end>|as|in) | (spin|rotate) [it] continuously | animate [the] camera",
        "<turn> [<viewer>] [around|round] [,]"
        " ((in|as|for) | and (save|export|make|record) [it] [as]) a|an|the <movie>",
        "<turn> [around|round] [<viewer>] &(in|over|with <count> steps|frames)",
    ):
        phrase("turntable", turntable)
    phrase(
        "turntable",
        "<movie> (in which | where|with|of) the (camera|<subject>|<whole>|model)"
        " (orbit~|rotate~|spin~|circle~|revolve~|turn~) [around|round] [<viewer>]",
    )
    phrase(
        "turntable",
        "[a] [full] 360 [°|degree|degrees|deg] rotation|orbit|spin &(and|as|,)",
        cost=0.9,
    )
    phrase(
        "turntable",
        "<turn> [<viewer>] [through|by] [a] [full]"
        " (360 [°|degrees] | all the way around|round | full circle|turn)",
        cost=0.9,
    )
    phrase("turntable", "<circling> [around|round] &(<end>|with|in|at)", cost=1.04)
    rule(
        "period",
        "[all] [of] [the] [whole|full|entire|available] [<count>]"
        " (time [steps|series|points] | timesteps|timepoints|steps|months|frames|years|year"
        "|simulation|run|series|sequence|snapshots)",
    )
    rule(
        "in_time",
        "(over|through|across|in|of|covering|spanning) <period>"
        " | (over|through|at|for|of) every|each <moment>"
        " | <moment> by|after|to <moment> | one <moment> (at a time | after another|the other)",
    )
    phrase("animate", "(animate~ | <movie>) [it]", cost=1.01)
    phrase(
        "animate",
        "(animate~ | <movie>) [it] <in_time> | time lapse|<movie> | timelapse"
        " | (play|loop) [it] [back] [<in_time>] !(a 360)",
        is_in_time=True,
        cost=1.01,
    )
    phrase("animate", "play|loop &(a 360)")
    phrase("animate", "loop all [the] months|years|steps [as|to|into [a] gif]", is_in_time=True)
    phrase("animate", "(animate|play) <period> | (loop|cycle|run) <in_time>", is_in_time=True)
    phrase("throughout", "all [the] [<count>] (time steps | timesteps|snapshots)")
    phrase(
        "throughout",
        "(changing|changes|change|growing|grow|developing|develop|moving | !(in|of)) <in_time>"
        " | in time | [how [it|this|they]] [time]"
        " evolving|evolution|evolve|evolves|develops|develop [<in_time>]",
    )
    phrase(
        "frames",
        "[with|in|over] <frames:count> frames|frame !per | (in|over|with) <frames:count> steps"
        " | frames [=|:] <frames:count>",
        cost=0.85,
    )
    phrase(
        "frames",
        "[at] <fps:number> (fps | frames per|a second) | (fps | frame rate) [<is>] <fps:number>",
    )
