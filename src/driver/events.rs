//! The core's events, under the names and in the shapes that the page listens for.

use js_sys::Reflect;
use sago_core::event::{Event, TurnEvent, TurnId};
use sago_core::json::object;
use wasm_bindgen::JsValue;

use super::values::parse_js;
use super::{Host, to_js};

pub(super) fn tell_page(host: &Host, event: &Event) {
    let (name, payload) = match event {
        Event::Turn(TurnId(turn), TurnEvent::Chunk(text)) => return host.emit_chunk(text, *turn),
        // A long answer or thread is costly to convert.
        Event::Turn(_, TurnEvent::AnswerComplete(_)) if !host.hears("message:answer-complete") => {
            return;
        }
        Event::Turn(_, TurnEvent::Complete(_)) if !host.hears("message:complete") => return,
        Event::Turn(_, TurnEvent::ToolCall(_)) if !host.hears("toolCall:received") => return,
        Event::Turn(_, TurnEvent::StateChanged(_)) if !host.hears("state:changed") => return,
        Event::ConversationLoaded { .. } if !host.hears("conversation:loaded") => return,
        Event::Turn(TurnId(turn), event) => {
            if let Some((name, payload)) = turn_event(event) {
                host.emit(name, payload, Some(*turn));
            }
            return;
        }
        Event::ConversationLoaded { thread, is_refresh } => {
            let payload = to_js(&**thread);
            drop(Reflect::set(
                &payload,
                &"refreshed".into(),
                &(*is_refresh).into(),
            ));
            ("conversation:loaded", payload)
        }
        Event::CallAnswered { .. } => return,
        Event::ActivityRecorded(entry) => ("activity:recorded", to_js(entry)),
        Event::Connection(connected) => (
            "connection:status",
            to_js(&object([("connected", (*connected).into())])),
        ),
        Event::IdentityChanged => ("identity:changed", JsValue::UNDEFINED),
    };
    host.emit(name, payload, None);
}

fn turn_event(event: &TurnEvent) -> Option<(&'static str, JsValue)> {
    Some(match event {
        TurnEvent::Frame(text) => ("stream:message", parse_js(text)),
        TurnEvent::Started(ids) => ("message:start", to_js(ids)),
        TurnEvent::Title {
            conversation_id,
            title,
        } => {
            let payload = object([
                ("conversationId", conversation_id.as_str().into()),
                ("title", title.as_str().into()),
            ]);
            ("conversation:title", to_js(&payload))
        }
        TurnEvent::ToolCall(call) => ("toolCall:received", to_js(&**call)),
        TurnEvent::FunctionInvoked(invocation) => ("function:invoke", to_js(invocation)),
        TurnEvent::FunctionHeld(invocation) => ("function:awaiting-approval", to_js(invocation)),
        TurnEvent::FunctionAnswered {
            invocation_id,
            outcome,
        } => {
            let mut payload = object([("invocationId", invocation_id.as_str().into())]);
            match outcome {
                Ok(Some(result)) => payload["result"] = result.clone(),
                Ok(None) => {}
                Err(error) => payload["error"] = error.as_str().into(),
            }
            ("function:result", to_js(&payload))
        }
        TurnEvent::Paused { ids, waiting } => {
            let payload = object([
                ("conversationId", ids.conversation_id.as_str().into()),
                ("messageId", ids.message_id.as_str().into()),
                ("waitingToolCallIds", waiting.clone().into()),
            ]);
            ("message:waiting-client", to_js(&payload))
        }
        TurnEvent::AnswerComplete(answer) => ("message:answer-complete", to_js(&**answer)),
        TurnEvent::Complete(answer) => ("message:complete", to_js(&**answer)),
        TurnEvent::Stopped(ids) => ("message:stopped", to_js(ids)),
        TurnEvent::Failed(ids, error) => {
            let mut payload = object([
                ("error", error.message.as_str().into()),
                ("code", error.code.as_str().into()),
            ]);
            for (key, id) in [
                ("conversationId", &ids.conversation_id),
                ("messageId", &ids.message_id),
            ] {
                if !id.is_empty() {
                    payload[key] = id.as_str().into();
                }
            }
            ("message:error", to_js(&payload))
        }
        TurnEvent::StateChanged(conversation_id) => ("state:changed", conversation_id.into()),
        TurnEvent::Empty(ids) => ("message:empty", to_js(ids)),
        TurnEvent::Ended(_) => ("turn:ended", JsValue::UNDEFINED),
        TurnEvent::Chunk(_)
        | TurnEvent::Revised(_)
        | TurnEvent::QuestionStored(_)
        | TurnEvent::FunctionDropped(_)
        | TurnEvent::Superseded => return None,
    })
}
