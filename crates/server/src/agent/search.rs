//! The default agent: it quotes the docs, and needs no model.

use sago_ag_ui::{Event, RunAgentInput, ToolCall};
use sago_core::model;
use serde_json::json;

use super::{FOLLOW_UPS_EVENT, Run, list_questions};
use crate::docs::Hit;
use crate::handoff::{ASK_FOR_PERSON, asks_for_person, split_words};
use crate::text::{self, new_id};

pub async fn run(run: &mut Run<'_>, input: &RunAgentInput) {
    let question = list_questions(&input.messages).next().unwrap_or_default();
    let has_form = input
        .tools
        .iter()
        .any(|tool| tool.name == model::ToolCall::TICKETING);
    let wants_person = has_form && asks_for_person(question);
    let hits = match wants_person {
        true => Vec::new(),
        false => run.resources.docs.search(question, run.base_url).await,
    };
    let is_small_talk = is_small_talk(question);
    let offers_form = has_form && hits.is_empty() && !is_small_talk;

    let opening = match () {
        () if wants_person => "Of course. Fill in this form, and a person will get back to you.",
        () if !hits.is_empty() => "Here is what the docs say.",
        () if is_small_talk => "Ask me a question in words, and I will look it up in the docs.",
        () if offers_form => {
            "I found nothing about that in the docs. You can ask a person with this form."
        }
        () => "I found nothing about that in the docs. Please try other words.",
    };
    let id = new_id();
    run.emit(Event::text_message_start(&id));
    run.emit(Event::text_message_content(&id, opening));
    for hit in &hits {
        run.emit(Event::text_message_content(&id, quote(hit)));
    }
    run.emit(Event::text_message_end(&id));
    run.cite(&hits);

    if offers_form {
        let mut problems = list_questions(&input.messages)
            .filter(|text| !text.is_empty() && !asks_for_person(text));
        let problem = match wants_person && question.split_whitespace().count() <= 8 {
            true => problems.next().unwrap_or_default(),
            false => question,
        };
        let prefill = json!({ "subject": text::summarize(problem, 80), "body": problem });
        let call = ToolCall::new(new_id(), model::ToolCall::TICKETING, prefill.to_string());
        run.call_tool(&id, &call);
    } else if has_form {
        run.emit(Event::custom(FOLLOW_UPS_EVENT, json!([ASK_FOR_PERSON])));
    }
}

fn quote(hit: &Hit) -> String {
    use pulldown_cmark::{Event, HeadingLevel, Tag};
    let heading = Tag::Heading {
        level: HeadingLevel::H3,
        id: None,
        classes: Vec::new(),
        attrs: Vec::new(),
    };
    let (end, label) = (heading.to_end(), hit.label.as_str().into());
    let heading = crate::docs::write([Event::Start(heading), Event::Text(label), Event::End(end)]);
    format!("\n\n{heading}\n\n{}", hit.markdown)
}

/// A greeting, thanks, or files with no words.
fn is_small_talk(question: &str) -> bool {
    const SMALL_TALK_WORDS: &str = "hi hello hey there thanks thank you ok okay bye good morning";
    let is_pleasantry = |word: &String| SMALL_TALK_WORDS.split(' ').any(|known| known == word);
    split_words(question).iter().all(is_pleasantry)
}
