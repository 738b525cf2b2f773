//! Removes privileged content from a run's input.

use sago_ag_ui::RunAgentInput;
use serde_json::json;

use crate::agent::is_prompt;
use crate::guard::Visitor;
use crate::keys::Keys;
use crate::text;

/// Removes whatever would let a visitor impersonate the operator or another visitor.
pub fn sanitize_input(keys: &Keys, input: &mut RunAgentInput, visitor: Option<Visitor>) {
    input.messages.retain(|message| !is_prompt(message.role()));

    // Thread ids are scoped to the visitor. Without a visitor, each run gets a random one.
    let owner = visitor.map(|visitor| visitor.id);
    input.thread_id = match &owner {
        Some(owner) => keys.derive_id(&["thread", owner, &input.thread_id]),
        None => text::new_id(),
    };
    (input.run_id, input.parent_run_id) = (text::new_id(), None);
    // Frameworks read thread ids and settings from here. LangGraph's answer to a pause may pass.
    let resume = input.forwarded_props.pointer("/command/resume").cloned();
    input.forwarded_props = json!({ "visitor": owner });
    if let Some(resume) = resume {
        input.forwarded_props["command"] = json!({ "resume": resume });
    }
}
