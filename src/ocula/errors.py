"""The failures that users see: a message that names the cause, and no traceback."""


class OculaError(Exception):
    """Something could not be done; the message says why and, where it can, what to do."""


class Refusal(OculaError):
    """An action's precondition does not hold; the message says what would work."""
