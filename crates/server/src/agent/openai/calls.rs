//! A reply's tool calls, assembled from their deltas.

use std::collections::{HashMap, HashSet};

use sago_ag_ui::{FunctionCall, Message, ToolCall};
use serde::Deserialize;
use serde_json::Value;

use crate::text::new_id;

/// Mistral accepts only ids of nine letters and digits.
const ID_LENGTH: usize = 9;

#[derive(Deserialize)]
pub struct CallDelta {
    index: Option<u32>,
    id: Option<String>,
    function: Option<FunctionDelta>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
struct FunctionDelta {
    name: Option<String>,
    /// JSON text, or from some servers the parsed object.
    arguments: Option<Value>,
}

pub struct Call {
    pub call: ToolCall,
    /// Gemini's thought signature.
    pub extra_content: Option<Value>,
}

#[derive(Default)]
pub struct Calls {
    calls: Vec<Call>,
    /// The position in `calls` of the last call with each `index`.
    positions: HashMap<Option<u32>, usize>,
}

impl Calls {
    /// A delta continues the last call with its `index`, unless it has another id or starts a function.
    pub fn add_delta(&mut self, delta: CallDelta) {
        let id = delta.id.unwrap_or_default();
        let FunctionDelta { name, arguments } = delta.function.unwrap_or_default();
        let name = name.unwrap_or_default();
        let arguments = arguments
            .as_ref()
            .map(sago_core::json::as_text)
            .unwrap_or_default();
        let continued = self
            .positions
            .get(&delta.index)
            .copied()
            .filter(|&position| {
                let last = &self.calls[position].call;
                (id.is_empty() || last.id == id)
                    && !starts_function(&last.function, &name, &arguments)
            });
        let position = continued.unwrap_or_else(|| {
            self.positions.insert(delta.index, self.calls.len());
            self.calls.push(Call {
                call: ToolCall::new(id, "", ""),
                extra_content: None,
            });
            self.calls.len() - 1
        });
        let Call {
            call,
            extra_content,
        } = &mut self.calls[position];
        if call.function.name.is_empty() {
            call.function.name = name;
        }
        call.function.arguments += &arguments;
        *extra_content = delta.extra_content.or(extra_content.take());
    }

    /// Drops the last call if a length limit ended the reply before its arguments were complete.
    pub fn drop_truncated_call(&mut self) {
        self.calls
            .pop_if(|last| !has_complete_arguments(&last.call.function));
    }

    /// Gives each call a unique id. Some providers give none, or the same in every reply.
    pub fn finish(mut self, history: &[Message]) -> Vec<Call> {
        let earlier = history.iter().flat_map(Message::tool_calls);
        let mut taken: HashSet<_> = earlier.map(|call| call.id.clone()).collect();
        for Call { call, .. } in &mut self.calls {
            while call.id.is_empty() || !taken.insert(call.id.clone()) {
                call.id = new_id().replace('-', "")[..ID_LENGTH].to_owned();
            }
        }
        self.calls
    }
}

/// Some providers repeat the name in every delta, so the same name starts a call only with new arguments.
fn starts_function(last: &FunctionCall, name: &str, arguments: &str) -> bool {
    let starts_arguments =
        || arguments.trim_start().starts_with('{') && has_complete_arguments(last);
    !name.is_empty() && !last.name.is_empty() && (name != last.name || starts_arguments())
}

fn has_complete_arguments(function: &FunctionCall) -> bool {
    function.arguments.trim_end().ends_with('}') && function.parse_arguments().is_ok()
}
