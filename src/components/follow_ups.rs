use leptos::prelude::*;

use super::controls::{Button, Group};
use crate::widget::chat;

/// Suggested replies. A click sends one, unless the page has its own use for it.
pub fn follow_ups(replies: &[String]) -> Option<AnyView> {
    let disabled = chat().settings.follow_ups_disabled;
    let pill = |reply: &String| {
        let (text, reply) = (reply.clone(), reply.clone());
        let press = move || {
            let chat = chat();
            if !chat.host.notify("onFollowUpClick", &reply.as_str().into()) {
                chat.say(reply.clone());
            }
        };
        view! { <Button names="ago-message__followup-btn" text disabled press /> }.into_any()
    };
    let pills: Vec<AnyView> = replies.iter().map(pill).collect();
    (!pills.is_empty())
        .then(|| view! { <Group names="ago-message__followups">{pills}</Group> }.into_any())
}
