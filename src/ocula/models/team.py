"""The models of one turn: each role's calls, counted against the turn's caps and written down."""

import time
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from ocula.models.endpoints import Endpoint, ModelError, Unreadable, endpoint_for
from ocula.models.replies import object_in
from ocula.progress import tell
from ocula.settings import Role, Settings
from ocula.wording import number

if TYPE_CHECKING:
    from ocula.models.client import Reply

Form = TypeVar("Form", bound=BaseModel)

PICTURE_TOKENS = 600
_PICTURE_SIDE = 768
_LEAST_REPLY = 256
_LONGEST_REPLY = 8192


class Blind(ModelError):
    """No model here can look at a picture."""


def tokens_in(text: str) -> int:
    """On the high side: JSON and names take more tokens than prose."""
    return len(text.encode()) // 3 + 1


class Team:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tokens = 0
        self.record: list[dict[str, Any]] = []
        """Each call, plan and attempt, in order."""
        self.withhold: Callable[[str], str] = str
        """Takes out of a prompt what no model may see."""
        self._started = time.monotonic()

    @property
    def wrote_code(self) -> bool:
        return any(entry["step"] == "code" for entry in self.record)

    def endpoint(self, role: Role) -> Endpoint | None:
        own = endpoint_for(role, self.settings)
        return own if own or role == "vision" else endpoint_for("planning", self.settings)

    def room(self, role: Role, reply: int) -> int:
        """The tokens that a prompt may have, if a reply of this length is to fit after it."""
        endpoint = self.endpoint(role)
        return endpoint.context - reply if endpoint else 0

    def can_see(self, role: Role = "vision") -> bool:
        """As far as is known. Only the model that has the vision role is ever sent a picture."""
        from ocula.models.client import client_for

        eyes, own = self.endpoint("vision"), self.endpoint(role)
        if not (eyes and own) or (eyes.model, eyes.url) != (own.model, own.url):
            return False
        return not any("pictures" in client_for(one).refused for one in (eyes, own))

    def note(self, step: str, **facts: Any) -> None:
        self.record.append({"step": step, **facts})
        tell("reasoning", entry=self.record[-1])

    def write(
        self, role: Role, instructions: str, text: str, pictures: Sequence[bytes] = ()
    ) -> str:
        """Free text."""
        reply = self._call(role, instructions, text, pictures, None, _LONGEST_REPLY)
        return reply.text + "\n(cut short)" * reply.is_cut_short

    def fill(
        self,
        role: Role,
        form: type[Form],
        instructions: str,
        text: str,
        pictures: Sequence[bytes] = (),
        schema: dict[str, Any] | None = None,
    ) -> Form:
        """A reply that does not fit the form is asked for again, with the reason."""
        key, remark, problem = next(iter(form.model_fields)), "", ""
        schema = schema or form.model_json_schema()
        for _ in range(self.settings.attempts):
            reply = self._call(role, instructions, text + remark, pictures, schema, 0)
            try:
                return form.model_validate(object_in(reply.text, key))
            except ValidationError as error:
                first = error.errors()[0]
                problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            except ValueError as error:
                problem = "it was cut short, so be briefer" if reply.is_cut_short else str(error)
            remark = f"\n\nYour last reply could not be read: {problem}. Give only the JSON object."
        raise Unreadable(f"The model's replies could not be read: {problem}.")

    def _call(
        self,
        role: Role,
        instructions: str,
        text: str,
        pictures: Sequence[bytes],
        schema: dict[str, Any] | None,
        longest: int,
    ) -> "Reply":
        from ocula.models.client import Lacks, client_for

        endpoint, settings = self.endpoint(role), self.settings
        if pictures and not self.can_see(role):
            if role == "vision":
                raise Blind("No model here can see pictures.")
            pictures = ()
        if endpoint is None:
            raise ModelError(f"No model is named for {role}.")
        text = self.withhold(text)
        sent = tokens_in(instructions + text) + PICTURE_TOKENS * len(pictures)
        seconds = settings.turn_seconds - (time.monotonic() - self._started)
        self._require_room(endpoint, sent, seconds)
        # A form is short, but a model may think at length before it.
        longest = longest or endpoint.context // 8
        most = min(longest, endpoint.context - sent, settings.turn_tokens - self.tokens - sent)
        started = time.monotonic()
        try:
            reply = client_for(endpoint).send(
                instructions,
                text,
                pictures=[_shrunk(png) for png in pictures],
                schema=schema,
                most_tokens=most,
                seconds=min(seconds, settings.model_timeout),
            )
        except Lacks:
            return self._call(role, instructions, text, pictures, schema, longest)
        tokens = reply.tokens or sent + tokens_in(reply.text)
        self.tokens += tokens
        seconds = round(time.monotonic() - started, 2)
        self.note("call", role=role, model=endpoint.model, tokens=tokens, seconds=seconds)
        return reply

    def _require_room(self, endpoint: Endpoint, sent: int, seconds: float) -> None:
        settings = self.settings
        if seconds <= 0:
            raise ModelError(
                f"The turn reached its cap of {number(settings.turn_seconds)} s; "
                "OCULA_TURN_SECONDS sets that."
            )
        if self.tokens + sent + _LEAST_REPLY > settings.turn_tokens:
            raise ModelError(
                f"The turn would pass its cap of {settings.turn_tokens:,} tokens; "
                "OCULA_TURN_TOKENS sets that."
            )
        if sent + _LEAST_REPLY > endpoint.context:
            raise ModelError(
                f"That needs more than {endpoint.context:,} tokens of context. If "
                f"{endpoint.title} holds more, say so with OCULA_MODEL_CONTEXT."
            )


def _shrunk(png: bytes) -> bytes:
    from PIL import Image

    image, buffer = Image.open(BytesIO(png)), BytesIO()
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    image.save(buffer, "PNG")
    return buffer.getvalue()
