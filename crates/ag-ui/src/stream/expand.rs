use super::piece::Stream;
use super::thinking::Thinking;
use crate::{Error, ErrorKind, Event, EventKind, Role};

/// Turns `*_CHUNK` and the old `THINKING_*` events into start, content and end events.
#[derive(Debug, Default)]
pub struct Expander {
    /// At most one for the main agent and one for each subagent.
    open: Vec<Chunked>,
    thinking: Thinking,
}

/// A message or call that came as chunks, as its first chunk described it.
#[derive(Debug)]
struct Chunked {
    lane: Option<String>,
    stream: Stream,
    id: String,
    role: Role,
    name: Option<String>,
    parent: Option<String>,
}

struct Chunk {
    stream: Stream,
    id: Option<String>,
    role: Option<Role>,
    name: Option<String>,
    parent: Option<String>,
    delta: Option<String>,
}

impl Expander {
    /// Appends what `event` stands for to `out`. Most events stand for themselves.
    pub fn expand(&mut self, mut event: Event, out: &mut Vec<Event>) -> Result<(), Error> {
        use EventKind::*;
        self.thinking.upgrade(&mut event.kind);
        if let Some(chunk) = Chunk::take(&mut event.kind) {
            return self.expand_chunk(chunk, event, out);
        }
        match event.kind {
            Raw { .. }
            | ActivitySnapshot { .. }
            | ActivityDelta { .. }
            | ReasoningEncryptedValue { .. }
            | SubagentStarted { .. }
            | Unknown { .. } => {}
            RunStarted { .. } | RunFinished { .. } | RunError { .. } | MessagesSnapshot { .. } => {
                out.extend(self.open.drain(..).map(Chunked::end));
            }
            _ => self.close_lane(&event.subagent_run_id, out),
        }
        out.push(event);
        Ok(())
    }

    fn expand_chunk(
        &mut self,
        mut chunk: Chunk,
        mut event: Event,
        out: &mut Vec<Event>,
    ) -> Result<(), Error> {
        let delta = chunk.delta.take();
        let open = match self.continued_by(&chunk, &event.subagent_run_id) {
            Some(index) if self.open[index].agrees_with(&chunk) => &self.open[index],
            Some(index) => {
                return Err(breach(&[
                    "a chunk contradicts the first one of \"",
                    &self.open[index].id,
                    "\"",
                ]));
            }
            None => {
                let opened = Chunked::open(chunk, event.subagent_run_id.clone())?;
                self.close_lane(&opened.lane, out);
                let mut start = opened.event(opened.start());
                (start.timestamp, start.metadata) = (event.timestamp, event.metadata.take());
                out.push(start);
                self.open.push(opened);
                &self.open[self.open.len() - 1]
            }
        };
        if delta.is_some() || event.metadata.is_some() {
            event.kind = open
                .stream
                .content(open.id.clone(), delta.unwrap_or_default());
            event.subagent_run_id = open.lane.clone();
            out.push(event);
        }
        Ok(())
    }

    /// A chunk may leave its subagent out if only one open stream can be meant.
    fn continued_by(&self, chunk: &Chunk, lane: &Option<String>) -> Option<usize> {
        let fits = |open: &Chunked| {
            open.stream == chunk.stream && chunk.id.as_ref().is_none_or(|id| *id == open.id)
        };
        let in_lane = self
            .open
            .iter()
            .rposition(|open| open.lane == *lane && fits(open));
        in_lane.or_else(|| {
            let first = self.open.iter().position(fits)?;
            (lane.is_none() && !self.open[first + 1..].iter().any(fits)).then_some(first)
        })
    }

    fn close_lane(&mut self, lane: &Option<String>, out: &mut Vec<Event>) {
        if let Some(index) = self.open.iter().rposition(|open| open.lane == *lane) {
            out.push(self.open.remove(index).end());
        }
    }
}

impl Chunk {
    fn take(kind: &mut EventKind) -> Option<Self> {
        use EventKind::*;
        let (stream, id, role, name, parent, delta) = match kind {
            TextMessageChunk {
                message_id,
                role,
                name,
                delta,
            } => (Stream::Text, message_id, *role, name.take(), None, delta),
            ToolCallChunk {
                tool_call_id,
                tool_call_name,
                parent_message_id,
                delta,
            } => (
                Stream::Call,
                tool_call_id,
                None,
                tool_call_name.take(),
                parent_message_id.take(),
                delta,
            ),
            ReasoningMessageChunk { message_id, delta } => {
                (Stream::Reasoning, message_id, None, None, None, delta)
            }
            _ => return None,
        };
        Some(Self {
            stream,
            id: id.take(),
            role,
            name,
            parent,
            delta: delta.take(),
        })
    }
}

impl Chunked {
    fn open(chunk: Chunk, lane: Option<String>) -> Result<Self, Error> {
        let Chunk {
            stream,
            id,
            role,
            name,
            parent,
            ..
        } = chunk;
        let id = id.ok_or_else(|| breach(&["a first chunk needs an id"]))?;
        if stream == Stream::Call && name.is_none() {
            return Err(breach(&[
                "the first chunk of a call needs its toolCallName",
            ]));
        }
        Ok(Self {
            lane,
            stream,
            id,
            role: role.unwrap_or(Role::Assistant),
            name,
            parent,
        })
    }

    fn agrees_with(&self, chunk: &Chunk) -> bool {
        chunk.role.is_none_or(|role| role == self.role)
            && (chunk.name.is_none() || chunk.name == self.name)
            && (chunk.parent.is_none() || chunk.parent == self.parent)
    }

    fn start(&self) -> EventKind {
        let (id, name) = (self.id.clone(), self.name.clone());
        match self.stream {
            Stream::Text => EventKind::TextMessageStart {
                message_id: id,
                role: Some(self.role),
                name,
            },
            Stream::Call => EventKind::ToolCallStart {
                tool_call_id: id,
                tool_call_name: name.unwrap_or_default(),
                parent_message_id: self.parent.clone(),
            },
            Stream::Reasoning | Stream::Span => EventKind::ReasoningMessageStart {
                message_id: id,
                role: Role::Reasoning,
            },
        }
    }

    fn end(self) -> Event {
        self.event(self.stream.end(self.id.clone()))
    }

    fn event(&self, kind: EventKind) -> Event {
        let mut event = Event::from(kind);
        event.subagent_run_id = self.lane.clone();
        event
    }
}

fn breach(message: &[&str]) -> Error {
    Error::new(ErrorKind::Order, message)
}
