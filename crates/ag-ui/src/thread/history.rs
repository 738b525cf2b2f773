use std::collections::HashMap;

use crate::{Body, Message, Role, ToolCall};

/// A group, and a position in it or among its calls.
type Place = (usize, usize);
pub(super) type Index = HashMap<String, Place>;

/// Messages in order, with every lookup and insertion in constant time.
///
/// A group is one message and the tool and activity messages behind it. A result joins the end of
/// its call's group, so no message ever moves and the indexes stay true.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    groups: Vec<Vec<Message>>,
    messages: Index,
    calls: Index,
    /// By the call's id, and by the [`pair`] of both ids.
    results: Index,
    /// Where the last change was made, which is where the next one usually is.
    recent: Option<Place>,
    /// How many groups, from the first on, have not been changed since the last checkpoint.
    unchanged: usize,
}

impl History {
    pub(super) fn new(messages: Vec<Message>) -> Self {
        let mut history = Self::default();
        for message in messages {
            history.append(message);
        }
        history
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.groups.iter().flatten()
    }

    pub(super) fn take(&mut self) -> Vec<Message> {
        let mut messages = Vec::new();
        for mut group in std::mem::take(self).groups {
            messages.append(&mut group);
        }
        messages
    }

    pub(super) fn checkpoint(&mut self) -> usize {
        let unchanged = std::mem::replace(&mut self.unchanged, self.groups.len());
        self.groups[..unchanged].iter().map(Vec::len).sum()
    }

    /// Adds `message` at the very end.
    pub(super) fn append(&mut self, message: Message) -> &mut Message {
        if self.groups.is_empty() || !matches!(message.role(), Role::Tool | Role::Activity) {
            self.groups.push(Vec::with_capacity(1));
        }
        self.add_to_group(self.groups.len() - 1, message)
    }

    /// Adds a result behind its call, and anything else at the end.
    pub(super) fn insert(&mut self, message: Message) -> &mut Message {
        match message.tool_call_id().and_then(|id| self.calls.get(id)) {
            Some(&(group, _)) => self.add_to_group(group, message),
            None => self.append(message),
        }
    }

    pub(super) fn get(&self, id: &str) -> Option<&Message> {
        let &(group, position) = self.messages.get(id)?;
        Some(&self.groups[group][position])
    }

    /// The caller must keep the message's id, role and list of calls as they are.
    pub(super) fn get_mut(&mut self, id: &str) -> Option<&mut Message> {
        let (group, position) = match self.recent {
            Some((group, position)) if self.groups[group][position].id == id => (group, position),
            _ => *self.recent.insert(*self.messages.get(id)?),
        };
        Some(&mut self.group_mut(group)[position])
    }

    pub(super) fn call(&self, id: &str) -> Option<&ToolCall> {
        let &(group, position) = self.calls.get(id)?;
        self.groups[group][0].tool_calls().get(position)
    }

    pub(super) fn call_mut(&mut self, id: &str) -> Option<&mut ToolCall> {
        let &(group, position) = self.calls.get(id)?;
        calls_of(&mut self.group_mut(group)[0])?.get_mut(position)
    }

    /// Adds `call` to the assistant message `holder`, if there is one, or else to a new message.
    pub(super) fn add_call(&mut self, holder: &str, call: ToolCall) -> Option<&mut Message> {
        if let Some(&(group, position)) = self.messages.get(holder)
            && let Some(calls) = calls_of(&mut self.group_mut(group)[position])
        {
            let (id, place) = (call.id.clone(), (group, calls.len()));
            calls.push(call);
            note(&mut self.calls, &id, place);
            return None;
        }
        let body = Body::Assistant {
            content: None,
            tool_calls: Some(vec![call]),
        };
        Some(self.append(Message::new(holder, body)))
    }

    /// Whether only results, activities and reasoning have come since this call.
    pub(super) fn ends_with_call(&self, id: &str) -> bool {
        self.calls.get(id).is_some_and(|&(group, _)| {
            let mut later = self.groups[group + 1..].iter();
            later.all(|group| group[0].role() == Role::Reasoning)
        })
    }

    pub(super) fn result(&self, call_id: &str) -> Option<&Message> {
        let &(group, position) = self.results.get(call_id)?;
        Some(&self.groups[group][position])
    }

    /// The tool message that has both ids.
    pub(super) fn result_mut(&mut self, id: &str, call_id: &str) -> Option<&mut Message> {
        let &(group, position) = self.results.get(pair(id, call_id).as_str())?;
        Some(&mut self.group_mut(group)[position])
    }

    /// Every change of a group goes through here.
    fn group_mut(&mut self, group: usize) -> &mut Vec<Message> {
        self.unchanged = self.unchanged.min(group);
        &mut self.groups[group]
    }

    fn add_to_group(&mut self, group: usize, message: Message) -> &mut Message {
        let position = self.groups[group].len();
        note(&mut self.messages, &message.id, (group, position));
        for (position, call) in message.tool_calls().iter().enumerate() {
            note(&mut self.calls, &call.id, (group, position));
        }
        if let Some(call_id) = message.tool_call_id() {
            note(&mut self.results, call_id, (group, position));
            note(
                &mut self.results,
                &pair(&message.id, call_id),
                (group, position),
            );
        }
        let members = self.group_mut(group);
        members.push(message);
        &mut members[position]
    }
}

fn pair(id: &str, call_id: &str) -> String {
    [id, "\0", call_id].concat()
}

/// Of a repeated id the first counts.
fn note(index: &mut Index, id: &str, place: Place) {
    if !index.contains_key(id) {
        index.insert(id.into(), place);
    }
}

fn calls_of(message: &mut Message) -> Option<&mut Vec<ToolCall>> {
    match &mut message.body {
        Body::Assistant { tool_calls, .. } => Some(tool_calls.get_or_insert_default()),
        _ => None,
    }
}
