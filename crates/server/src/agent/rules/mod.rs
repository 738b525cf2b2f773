//! An agent that works a page by keyword rules, for trying client functions with no model.
//!
//! It knows no site. It matches the visitor's words against the schemas that the page sends, and
//! calls only what navigation, page state and form collectors register: never a page's own functions.

mod arguments;
mod numbers;
mod pages;
mod report;
mod words;

use sago_ag_ui::{Event, Message, Role, RunAgentInput, Tool, ToolCall};
use sago_core::functions::SET_PAGE_STATE;
use sago_core::json::Object;
use serde_json::{Value, json};

use self::words::Words;
use super::{FOLLOW_UPS_EVENT, Run, list_questions};
use crate::text::new_id;

/// A function to call, with its arguments.
type Step<'a> = (&'a Tool, Object);

/// Makes one call a run, since each may change what the page offers. The last run reports.
pub fn run(run: &mut Run<'_>, input: &RunAgentInput) {
    let question = list_questions(&input.messages).next().unwrap_or_default();
    let page = Page(input);
    let turn = input.messages.rsplit(|m| m.role() == Role::User).next();
    let turn = turn.unwrap_or_default();
    let id = new_id();
    let words = Words::new(question);
    if let Some((tool, arguments)) = next_step(&page, &words, turn) {
        let call = ToolCall::new(new_id(), &tool.name, Value::from(arguments).to_string());
        return run.call_tool(&id, &call);
    }
    let (text, replies) = report::write(&page, &words, turn);
    run.emit(Event::text_message_start(&id));
    run.emit(Event::text_message_content(&id, text));
    run.emit(Event::text_message_end(&id));
    if !replies.is_empty() {
        run.emit(Event::custom(FOLLOW_UPS_EVENT, json!(replies)));
    }
}

fn next_step<'a>(page: &Page<'a>, input_words: &Words, turn: &[Message]) -> Option<Step<'a>> {
    let calls = || turn.iter().flat_map(Message::tool_calls);
    let is_new = |(tool, _): &Step| calls().all(|call| call.function.name != tool.name);
    let form = page.form();
    let fill = |tool: &'a Tool| {
        let found = arguments::find(properties(tool), input_words);
        (!found.is_empty()).then_some((tool, found))
    };
    let filtering = page.tool(SET_PAGE_STATE).and_then(fill);
    let filling = form.as_ref().and_then(|form| fill(form.update));
    let is_in_range = page.find_range_errors(input_words).is_empty();
    let submitting = (form.as_ref())
        .filter(|_| is_in_range && filling.is_none() && input_words.affirms("send submit confirm"))
        .and_then(|form| Some((form.submit?, Object::new())));
    let mut local = [filtering, filling, submitting]
        .into_iter()
        .flatten()
        .peekable();
    if calls().next().is_some() {
        return local.find(is_new);
    }
    pages::choose(page, input_words, local.peek().is_some() || !is_in_range)
        .or_else(|| local.next())
        .or_else(|| form.filter(|_| is_in_range)?.take_reply(input_words))
}

fn properties(tool: &Tool) -> &Value {
    (tool.parameters.as_ref()).map_or(&Value::Null, |schema| &schema["properties"])
}

/// What the visitor's page offers now.
struct Page<'a>(&'a RunAgentInput);

impl<'a> Page<'a> {
    fn tool(&self, name: &str) -> Option<&'a Tool> {
        self.0.tools.iter().find(|tool| tool.name == name)
    }

    /// [`arguments::find_range_errors`] for the page's controls and its form.
    fn find_range_errors(&self, input_words: &Words) -> Vec<(String, String)> {
        let tools = [
            self.tool(SET_PAGE_STATE),
            self.form().map(|form| form.update),
        ];
        (tools.into_iter().flatten())
            .flat_map(|tool| arguments::find_range_errors(properties(tool), input_words))
            .collect()
    }

    /// The data of the context entry with this name.
    fn fact(&self, name: &str) -> Option<Value> {
        let mut entries = self.0.context.iter();
        let entry = entries.find(|entry| entry.description.split(" (").next() == Some(name))?;
        serde_json::from_str(&entry.value).ok()
    }

    /// A collector's function comes with an entry on its progress, which a namesake lacks.
    fn form(&self) -> Option<Form<'a>> {
        self.0.tools.iter().find_map(|update| {
            let name = update.name.strip_prefix("update_")?;
            Some(Form {
                update,
                progress: self.fact(&format!("Form: {name}"))?,
                submit: self.tool(&format!("submit_{name}")),
            })
        })
    }
}

struct Form<'a> {
    update: &'a Tool,
    submit: Option<&'a Tool>,
    progress: Value,
}

impl<'a> Form<'a> {
    /// The field that the report asks for, and its schema.
    fn awaited(&self) -> Option<(&str, &'a Value)> {
        let name = self.progress["missing"][0].as_str()?;
        Some((name, &properties(self.update)[name]))
    }

    /// A few words that match nothing else are the answer to that question.
    fn take_reply(&self, input_words: &Words) -> Option<Step<'a>> {
        let (name, field) = self.awaited()?;
        let reply = input_words
            .as_short_reply()
            .filter(|_| arguments::is_free_text(field))?;
        Some((
            self.update,
            Object::from_iter([(name.into(), reply.into())]),
        ))
    }
}
