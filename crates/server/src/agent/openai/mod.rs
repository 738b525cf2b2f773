//! A model behind any OpenAI-compatible chat endpoint, given the docs and the page's functions.

mod calls;
mod completion;
mod names;
mod reasoning;
mod reply;
mod request;
mod schema;
mod think_tags;
mod tools;
mod window;

use sago_ag_ui::{Event, Message, Role, RunAgentInput, Tool, ToolCall};
use serde_json::json;

use super::failure::Failure;
use super::failure::FailureKind::Broken;
use super::seal::Sealer;
use super::{Run, list_questions};
use crate::docs::Hit;
use crate::text::new_id;
use calls::Call;
use reasoning::CallExtras;
use reply::Reply;
use request::Request;
use tools::Tools;
use window::Limits;

const SEARCH_TOOL: &str = "search_docs";
/// How often the model is asked in one run, as it searches.
const MAX_REQUESTS: usize = 5;

pub async fn run(run: &mut Run<'_>, mut input: RunAgentInput) -> Result<(), Failure> {
    let question = list_questions(&input.messages).next().unwrap_or_default();
    let mut hits = run.resources.docs.search(question, run.base_url).await;
    run.cite(&hits);
    let given = hits.len();
    let client_tools: Vec<_> = input.tools.iter().map(|tool| tool.name.clone()).collect();
    if run.resources.docs.has_directory() && !client_tools.iter().any(|name| name == SEARCH_TOOL) {
        input.tools.push(build_search_tool());
    }
    let sealer = reasoning::create_sealer(run);
    let mut limits = Limits {
        history_chars: run.config.history_chars(),
        image_messages: usize::MAX,
    };
    // After the result of a client's function there may be nothing to add.
    let mut may_be_empty = input.messages.last().map(Message::role) == Some(Role::Tool);

    for requests_left in (0..MAX_REQUESTS).rev() {
        if requests_left == 0 {
            input.tools.retain(|tool| client_tools.contains(&tool.name));
        }
        let tools = Tools::new(&input.tools);
        let request = Request {
            config: run.config,
            input: &input,
            hits: &hits[..given],
            tools: &tools,
            sealer: &sealer,
        };
        let reply = completion::request_reply(run, &request, &mut limits).await?;
        let needs_output = !std::mem::take(&mut may_be_empty) || reply.is_truncated;
        let message = build_message(reply, &input.messages, &tools, &sealer);
        let calls = message.tool_calls().to_vec();
        if needs_output && calls.is_empty() && message.text().trim().is_empty() {
            return Err(Broken.because("the model's reply is empty; is `max_tokens` too low?"));
        }
        calls
            .iter()
            .for_each(|call| run.call_tool(&message.id, call));
        input.messages.push(message);

        let (theirs, ours): (Vec<_>, Vec<_>) =
            (calls.iter()).partition(|call| client_tools.contains(&call.function.name));
        for call in &ours {
            let (id, result) = (new_id(), execute(run, call, &mut hits).await);
            run.emit(Event::tool_call_result(&id, &call.id, result.clone()));
            input.messages.push(Message::tool(id, result, &call.id));
        }
        if ours.is_empty() || !theirs.is_empty() {
            return Ok(());
        }
    }
    Err(Broken.because("the model kept calling tools"))
}

/// The reply as an assistant message, whose calls have their original names and their [`CallExtras`].
fn build_message(mut reply: Reply, history: &[Message], tools: &Tools, sealer: &Sealer) -> Message {
    let mut calls = Vec::new();
    for Call {
        mut call,
        extra_content,
    } in reply.calls.finish(history)
    {
        tools.decode_call(&mut call.function);
        call.encrypted_value = Some(sealer.seal_value(&CallExtras {
            message_fields: std::mem::take(&mut reply.message_fields),
            extra_content,
        }));
        calls.push(call);
    }
    Message::assistant(reply.message_id, reply.text, calls)
}

async fn execute(run: &mut Run<'_>, call: &ToolCall, cited: &mut Vec<Hit>) -> String {
    if call.function.name != SEARCH_TOOL {
        return "There is no such tool.".into();
    }
    let arguments = call.function.parse_arguments().unwrap_or_default();
    let query = arguments.get("query").and_then(|query| query.as_str());
    let hits = run
        .resources
        .docs
        .search(query.unwrap_or_default(), run.base_url)
        .await;
    if hits.is_empty() {
        return "Nothing was found.".into();
    }
    let passages = request::passages(&hits);
    cited.extend(hits);
    run.cite(cited);
    passages
}

fn build_search_tool() -> Tool {
    let description = "Searches this site's documentation by keywords.";
    let properties = json!({ "query": { "type": "string" } });
    let parameters = json!({ "type": "object", "properties": properties, "required": ["query"] });
    Tool::new(SEARCH_TOOL, description, parameters)
}
