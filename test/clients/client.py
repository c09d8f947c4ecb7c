"""Makes calls through the Python `mcp` SDK, and prints what came back. The job is JSON on stdin."""

import asyncio
import json
import os
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client


def connection(server: dict[str, Any]) -> Any:
    if "url" not in server:
        return StdioServerParameters(command=server["command"], args=server["args"], env=server["env"])
    headers = {name: os.path.expandvars(value) for name, value in server["headers"].items()}
    return streamable_http_client(server["url"], http_client=httpx2.AsyncClient(headers=headers, timeout=None))


async def main(job: dict[str, Any]) -> dict[str, Any]:
    questions: list[str] = []

    async def answer(_context: Any, params: types.ElicitRequestParams) -> types.ElicitResult:
        questions.append(params.message)
        return types.ElicitResult(**job["answers"].pop(0))

    async with Client(connection(job["server"]), mode=job["mode"], elicitation_callback=answer) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(name, arguments) for name, arguments in job["calls"]]
        return {
            "revision": client.protocol_version,
            "tools": [tool.name for tool in tools],
            "results": [result.model_dump(mode="json", by_alias=True, exclude_none=True) for result in results],
            "questions": questions,
        }


print(json.dumps(asyncio.run(main(json.load(sys.stdin)))))
