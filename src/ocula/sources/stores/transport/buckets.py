"""Public buckets of S3 and Google Cloud Storage, as the web addresses that they also have.

Requests are anonymous, so no credential is looked up anywhere.
"""

import os
from urllib.parse import quote


def web_address(url: str) -> str:
    """The endpoints are named by the variables that each cloud's own tools read."""
    scheme, _, rest = url.partition("://")
    if scheme not in ("s3", "gs"):
        return url
    rest, mark, query = rest.partition("?")
    bucket, _, key = rest.partition("/")
    if "@" in bucket:
        raise ValueError("only public buckets are read, so its address takes no key")
    path = f"{quote(key, safe='/%')}{mark}{query}"
    if scheme == "gs":
        endpoint = _variable("STORAGE_EMULATOR_HOST") or "https://storage.googleapis.com"
    elif not (endpoint := _variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")):
        if "." not in bucket:
            return f"https://{bucket}.s3.amazonaws.com/{path}"
        # No certificate covers a dotted name as a host; in a path, it needs its region.
        region = _variable("AWS_REGION", "AWS_DEFAULT_REGION") or "us-east-1"
        endpoint = f"https://s3.{region}.amazonaws.com"
    endpoint = endpoint if "://" in endpoint else f"http://{endpoint}"
    return f"{endpoint.rstrip('/')}/{bucket}/{path}"


def _variable(*names: str) -> str:
    return next(filter(None, map(os.environ.get, names)), "")
