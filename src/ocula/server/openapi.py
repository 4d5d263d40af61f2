"""Prints the API's OpenAPI document, from which the page's types are generated."""

import json

from ocula.server.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app(None).openapi(), indent=1))
