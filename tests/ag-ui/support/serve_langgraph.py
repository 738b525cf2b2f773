"""The LangGraph recipe on a scripted model. Usage: serve_langgraph.py SITE

`/outcome/` is the same graph with interrupts in the form of version 1.0 too.
"""

import json
import sys

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.utils.function_calling import convert_to_openai_tool
from scripted import reply, serve
from shop import create_app

ROLES = {"human": "user", "ai": "assistant", "tool": "tool"}


def pairs(message):
    blocks = message.content_blocks
    text = " ".join(block.get("text") or block.get("mime_type") for block in blocks if block["type"] != "tool_call")
    yield [ROLES[message.type], text]
    for call in getattr(message, "tool_calls", []):
        yield ["call", f"{call['name']} {json.dumps(call['args'])}"]


class Scripted(BaseChatModel):
    tools: list = []
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return Scripted(tools=[convert_to_openai_tool(tool)["function"]["name"] for tool in tools])

    def _generate(self, *_, **__):
        raise NotImplementedError("The scripted model only streams.")

    async def _astream(self, messages, *_, **__):
        system, *history = messages
        async for piece in reply([pair for message in history for pair in pairs(message)], system.content, self.tools):
            if isinstance(piece, str):
                yield ChatGenerationChunk(message=AIMessageChunk(piece))
            else:
                call = {"name": piece[0], "id": piece[1], "args": piece[2], "index": 0}
                yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[call]))


app = create_app(Scripted(), sys.argv[1])
app.mount("/outcome", create_app(Scripted(), sys.argv[1], emit_interrupt_outcome=True))
serve(app)
