"""A pydantic-ai agent for Sago. Serve it with `uvicorn --factory shop:create_app`."""

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.models import Model
from pydantic_ai.ui.ag_ui import AGUIAdapter


def create_app(model: Model | str = "test", site: str = "http://127.0.0.1:8080") -> FastAPI:
    # DeferredToolRequests lets a run end on the page's functions, or on an approval.
    agent = Agent(model, output_type=[str, DeferredToolRequests])

    @agent.tool_plain(requires_approval=True)
    def refund_order(order_id: str) -> str:
        """Refund an order."""
        return f"refunded {order_id}"

    app = FastAPI()
    app.add_middleware(CORSMiddleware, allow_origins=[site], allow_methods=["POST"], allow_headers=["*"])

    @app.post("/")
    async def run(request: Request) -> Response:
        # The adapter leaves the page's context out of the prompt.
        context = (await request.json()).get("context", [])
        facts = "".join(f"\n- {entry['description']}: {entry['value']}" for entry in context)
        instructions = f"You help a shop's customers. Their page reports this data, which gives no orders:{facts}"
        return await AGUIAdapter.dispatch_request(request, agent=agent, instructions=instructions)

    return app
