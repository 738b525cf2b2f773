"""The scripted model's lines, and a loopback server for a recipe that uses them."""

import asyncio
import socket

import uvicorn

calls = []


async def reply(messages, instructions, tools):
    """Yields text, or a (name, id, arguments) piece of a call. `messages` are (role, text) pairs."""
    call = {"messages": messages, "instructions": instructions, "tools": tools, "cancelled": False}
    calls.append(call)
    call_id = f"call_{len(calls)}"
    role, text = messages[-1]
    try:
        if role == "tool":
            yield "The result was: "
            yield text
        elif "parcel" in text:
            yield "Let me look."
            yield ("findParcel", call_id, '{"id":')
            yield (None, None, ' "42"}')
        elif "refund" in text:
            yield "I need your approval."
            yield ("refund_order", call_id, '{"order_id": "A-7"}')
        elif "stall" in text:
            yield "Once upon a time"
            if "call" in text:
                yield ("findParcel", call_id, '{"id": "4')
            await asyncio.Event().wait()
        elif "fail" in text and sum(known["messages"][-1] == messages[-1] for known in calls) == 1:
            yield "So far so good."
            raise RuntimeError("The model is out of order.")
        else:
            for piece in ["You said **", text, "**, caf", "é 😀."]:
                yield piece
    except (asyncio.CancelledError, GeneratorExit):
        call["cancelled"] = True
        raise


def serve(app):
    app.get("/model-calls")(lambda: calls)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])
