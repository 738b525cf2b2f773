//! Converts a stored answer to the AG-UI messages of the agent's history.

use std::collections::{HashMap, HashSet};

use sago_ag_ui::Message;
use serde_json::Value;

use super::interrupts;
use crate::store::{PendingRequest, RequestTarget, StoredMessage};

/// The id suffix of a tool result that the server generated. Such results are not stored.
pub const REPLY_SUFFIX: &str = "-sago-reply";

/// Returns the agent's messages with a result after each call, since providers reject a call
/// without one.
pub fn build_answer_messages(stored: &StoredMessage, is_last: bool) -> Vec<Message> {
    let agent_messages = &stored.agent_state.messages;
    if agent_messages.is_empty() && !stored.message.content.is_empty() {
        // After a crash, only the text is stored.
        return vec![Message::assistant(
            &stored.message.id,
            &stored.message.content,
            Vec::new(),
        )];
    }
    let is_resumed = is_last && interrupts::list_open(stored).next().is_some();
    let answered: HashSet<_> = agent_messages
        .iter()
        .filter_map(Message::tool_call_id)
        .collect();
    // Reversed, so that the first request for a call wins.
    let requests: HashMap<_, _> = (stored.agent_state.requests.iter().rev())
        .filter_map(|request| Some((request.target.call_id()?, request)))
        .collect();
    let mut messages = Vec::new();
    for message in agent_messages {
        messages.push(message.clone());
        for call in message.tool_calls() {
            if answered.contains(call.id.as_str()) {
                continue;
            }
            let result = match requests.get(call.id.as_str()) {
                // The agent itself gives these, as it resumes.
                None
                | Some(PendingRequest {
                    target: RequestTarget::Interrupt(_),
                    ..
                }) if is_resumed => continue,
                Some(request) => build_result(request, stored),
                None if call.function.parse_arguments().is_err() => {
                    Err("The arguments were not a JSON object.".into())
                }
                None => Err("The call was not completed.".into()),
            };
            let id = [&call.id, REPLY_SUFFIX].concat();
            messages.push(match result {
                Ok(content) => Message::tool(id, content, &call.id),
                Err(error) => {
                    Message::tool(id, format!("Error: {error}"), &call.id).with_error(error)
                }
            });
        }
    }
    messages
}

fn build_result(request: &PendingRequest, stored: &StoredMessage) -> Result<String, String> {
    match (&request.target, stored.replies.get(&request.id)) {
        (RequestTarget::Function(_), Some(reply)) => match &reply["error"] {
            Value::Null => Ok(reply["result"].to_string()),
            error => Err(error
                .as_str()
                .map_or_else(|| error.to_string(), str::to_owned)),
        },
        (RequestTarget::Function(_), None) if !stored.agent_state.awaits_functions => {
            Ok("The page is running this function. Its result is not known yet.".into())
        }
        (RequestTarget::Ticket(_), Some(reply)) => {
            Ok(format!("The visitor sent the form: {reply}"))
        }
        (RequestTarget::Ticket(_), None) => {
            Ok("The form is shown. The visitor has not sent it.".into())
        }
        _ => Err("The visitor moved on before this was done.".into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// An answer with one call to a client function. Its state is written in the stored format.
    fn create_answer(reply: Option<Value>, awaits_functions: bool) -> StoredMessage {
        let call = json!({ "id": "c", "type": "function", "function": { "name": "f", "arguments": "{}" } });
        let agent_state = json!({
            "messages": [{ "id": "m", "role": "assistant", "toolCalls": [call] }],
            "asks": [{ "id": "a_0", "round": 1, "target": { "function": "c" } }],
            "rounds": 1,
            "pauses": awaits_functions,
        });
        StoredMessage {
            agent_state: serde_json::from_value(agent_state).unwrap(),
            replies: reply
                .map(|reply| ("a_0".into(), reply))
                .into_iter()
                .collect(),
            ..StoredMessage::default()
        }
    }

    #[test]
    fn a_function_call_is_followed_by_exactly_one_result() {
        for (reply, awaits_functions, expected_prefix) in [
            (Some(json!({ "result": 42 })), true, "42"),
            (Some(json!({ "error": "offline" })), true, "Error: offline"),
            (None, true, "Error: The visitor moved on"),
            (None, false, "The page is running this function"),
        ] {
            let messages = build_answer_messages(&create_answer(reply, awaits_functions), true);
            let [_, result] = &messages[..] else {
                panic!("expected a call and a result, got {messages:?}")
            };
            assert_eq!(result.tool_call_id(), Some("c"));
            assert!(result.text().starts_with(expected_prefix), "{result:?}");
        }
    }

    #[test]
    fn an_interrupted_call_gets_no_result_from_the_run_that_resumes_it() {
        let mut answer = create_answer(None, false);
        let interrupt = json!({ "id": "i", "reason": "tool_call", "toolCallId": "c" });
        let target = json!({ "interrupt": { "interrupt": interrupt, "is_legacy": false } });
        answer.agent_state.requests[0].target = serde_json::from_value(target).unwrap();
        assert_eq!(build_answer_messages(&answer, true).len(), 1);
        assert_eq!(build_answer_messages(&answer, false).len(), 2);
    }

    #[test]
    fn an_answer_without_agent_state_is_replayed_as_its_text() {
        let mut answer = StoredMessage::default();
        assert_eq!(build_answer_messages(&answer, false), []);
        answer.message.content = "Partial".into();
        let expected = Message::assistant("", "Partial", Vec::new());
        assert_eq!(build_answer_messages(&answer, false), [expected]);
    }
}
