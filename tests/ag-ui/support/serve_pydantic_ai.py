"""The pydantic-ai recipe on a scripted model. Usage: serve_pydantic_ai.py SITE"""

import sys

from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from scripted import reply, serve
from shop import create_app

ROLES = {"user-prompt": "user", "text": "assistant", "tool-return": "tool", "retry-prompt": "tool"}


def pair(part):
    if part.part_kind == "tool-call":
        return ["call", f"{part.tool_name} {part.args_as_json_str()}"]
    if part.part_kind == "tool-return":
        return ["tool", part.model_response_str()]
    pieces = part.content if isinstance(part.content, list) else [part.content]
    return [ROLES[part.part_kind], " ".join(getattr(piece, "media_type", piece) for piece in pieces)]


async def stream(messages, info):
    pairs = [pair(part) for message in messages for part in message.parts]
    async for piece in reply(pairs, info.instructions, [tool.name for tool in info.function_tools]):
        if isinstance(piece, str):
            yield piece
        else:
            yield {0: DeltaToolCall(name=piece[0], tool_call_id=piece[1], json_args=piece[2])}


serve(create_app(FunctionModel(stream_function=stream), sys.argv[1]))
