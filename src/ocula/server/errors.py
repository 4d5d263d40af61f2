"""Failures that have an HTTP status of their own. Any other `OculaError` is a 422."""

from ocula.errors import OculaError
from ocula.sources.fence import Outside


class Missing(OculaError):
    pass


class Stopped(OculaError):
    pass


class TooLarge(OculaError):
    pass


class WrongKind(OculaError):
    pass


class Busy(OculaError):
    pass


class Crashed(OculaError):
    pass


STATUSES: dict[type[OculaError], int] = {
    Outside: 403, Missing: 404, Stopped: 409, TooLarge: 413, WrongKind: 415, Busy: 429,
    Crashed: 500,
}  # fmt: skip
