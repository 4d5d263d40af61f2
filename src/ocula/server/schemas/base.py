"""What all requests and replies share."""

from pydantic import BaseModel, ConfigDict

MOST_ACTIONS = 100
"""In one turn."""


class Given(BaseModel):
    """Sent by a client."""

    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, protected_namespaces=()
    )


class Reply(BaseModel):
    """Sent by the server, with every key. NaN and infinity, which JSON lacks, become null."""

    model_config = ConfigDict(
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
        protected_namespaces=(),
    )


class Failure(Reply):
    error: str
    """The cause, in words for the user."""
