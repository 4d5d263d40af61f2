"""From the cause of a fault in a store to the message that names both."""

from collections.abc import Iterator
from contextlib import contextmanager

from ocula.errors import OculaError
from ocula.sources.addresses import redacted
from ocula.sources.meter import TooSlow


@contextmanager
def failures(subject: str) -> Iterator[None]:
    try:
        yield
    except TooSlow as error:
        raise TooSlow(_message(subject, str(error))) from None
    except OculaError:
        raise
    except MemoryError as error:
        raise OculaError(f"There is not enough memory to read {subject}.") from error
    except (ValueError, OSError) as error:
        raise OculaError(_message(subject, getattr(error, "strerror", "") or str(error))) from error
    except (LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        # Metadata is JSON or text of any shape, and each wrong shape fails in its own way.
        raise OculaError(_message(subject, "its metadata is damaged")) from error


def _message(subject: str, cause: str) -> str:
    cause = redacted(cause).strip().rstrip(".")[:400].replace("The read", "the read")
    return f"Cannot read {subject}: {cause}."
