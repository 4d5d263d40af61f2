"""A model's new code: whole, or as replacements within the old."""

import re

from ocula.errors import Refusal
from ocula.models.replies import code_in

_PATCH = re.compile(
    r"^<{5,} *SEARCH *\n(.*?)^={5,} *\n(.*?)^>{5,} *REPLACE", re.DOTALL | re.MULTILINE
)


def code_from(reply: str, language: str, old: str | None) -> str:
    """Raises `Refusal`, in words for the model."""
    patches = _PATCH.findall(reply)
    if old and patches:
        for search, replacement in patches:
            search, replacement = search.rstrip("\n"), replacement.rstrip("\n")
            if (count := old.count(search) if search else 0) != 1:
                first = search.strip().partition("\n")[0][:80]
                raise Refusal(f"The SEARCH text `{first}` is in the code {count} times, not once.")
            old = old.replace(search, replacement)
        return old
    if code := code_in(reply, language):
        return code
    if reply.endswith("(cut short)"):
        raise Refusal("The reply was cut short; write shorter code.")
    raise Refusal(f"The reply has no fenced {language} block.")


def stated(reply: str, heading: str) -> str:
    """The rest of a line such as "PLOT: ...", outside the code."""
    prose = re.sub(r"```.*?(```|$)", "", reply, flags=re.DOTALL)
    found = re.search(rf"^[\s*#-]*{heading}[ *]*:[ *]*(\S.*)", prose, re.MULTILINE)
    return found[1].strip() if found else ""
