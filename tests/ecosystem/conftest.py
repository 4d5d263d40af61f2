import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from tests.agents.server import ModelServer


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.close()


def ocula(*arguments, status=0, **environment):
    """The real command's JSON, and its standard error."""
    command = [sys.executable, "-m", "ocula", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout), done.stderr


@asynccontextmanager
async def assistant(*options, **environment):
    """The official client, on the real command. It fails on any line that is not the protocol."""
    strays = []

    async def hear(message):
        if isinstance(message, Exception):
            strays.append(message)

    arguments = ["-m", "ocula", "mcp", *map(str, options)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=os.environ | environment
    )
    async with Client(server, message_handler=hear, read_timeout_seconds=240) as client:
        yield client
    assert strays == []


async def call(client, tool, /, fails=False, **arguments):
    """The facts, and the pictures' bytes in base64."""
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content, [block.data for block in result.content[1:]]
