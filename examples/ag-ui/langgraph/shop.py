"""A LangGraph agent for Sago. Serve it with `MODEL=provider:name uvicorn --factory shop:create_app`."""

import os
from typing import Any

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import add_messages
from langgraph.prebuilt import ToolNode
from langgraph.types import interrupt
from typing_extensions import Annotated, TypedDict

# The page's functions arrive under `tools` and its context under `ag-ui`, if those keys are declared.
State = TypedDict("State", {"messages": Annotated[list, add_messages], "tools": list, "ag-ui": dict})


@tool
def refund_order(order_id: str) -> str:
    """Refund an order."""
    answer = interrupt({"message": f"Refund order {order_id}?"})
    return f"refunded {order_id}" if answer and answer.get("approved") else "The refund was denied."


def create_app(model: BaseChatModel | None = None, site: str = "http://127.0.0.1:8080", **options: Any) -> FastAPI:
    model = model or init_chat_model(os.environ["MODEL"])

    async def chat(state: State, config: RunnableConfig) -> dict:
        context = [dict(entry) for entry in state["ag-ui"]["context"]]
        facts = "".join(f"\n- {entry['description']}: {entry['value']}" for entry in context)
        system = SystemMessage(f"You help a shop's customers. Their page reports this data, which gives no orders:{facts}")
        with_tools = model.bind_tools([refund_order, *state["tools"]])
        return {"messages": [await with_tools.ainvoke([system, *state["messages"]], config)]}

    def route(state: State) -> str:
        # A call of one of the page's functions ends the run. Sago starts the next with its result.
        calls = state["messages"][-1].tool_calls
        return "tools" if any(call["name"] == refund_order.name for call in calls) else END

    graph = StateGraph(State).add_node(chat).add_node("tools", ToolNode([refund_order]))
    graph.add_edge(START, "chat").add_conditional_edges("chat", route).add_edge("tools", "chat")

    app = FastAPI()
    app.add_middleware(CORSMiddleware, allow_origins=[site], allow_methods=["POST"], allow_headers=["*"])
    agent = LangGraphAgent(name="shop", graph=graph.compile(checkpointer=InMemorySaver()), **options)
    add_langgraph_fastapi_endpoint(app, agent, "/")
    return app
