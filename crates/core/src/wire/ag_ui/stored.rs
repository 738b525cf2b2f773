//! A thread as browser storage holds it: a head, which has the newest messages and names the pages of the rest.

use std::borrow::Cow;
use std::ops::Range;

use sago_ag_ui::{self as ag_ui, Codec, Interrupt, Thread};
use serde::Serialize;
use serde_json::Value;

use super::ask::Ask;
use super::pages::{self, Page, Pages};
use super::record::Record;
use super::{Platform, files, shelf};
use crate::json::{self, lenient};
use crate::model::Message;

/// A thread with no pages is of version 1.
const PAGED_VERSION: u32 = 2;
/// Past this, files are left out: the page's own data shares the quota.
const MAX_BYTES_WITH_FILES: usize = 1 << 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Head<'a> {
    version: u32,
    id: &'a str,
    title: &'a str,
    updated_at: f64,
    idempotency_key: &'a str,
    agent: &'a str,
    rounds: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transcript_pages: Vec<&'a str>,
    transcript: &'a [Message],
    asks: &'a [Ask],
    state: &'a Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_state_stale: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    message_pages: Vec<&'a str>,
    messages: Vec<Cow<'a, ag_ui::Message>>,
}

/// The pages that a thread had when it was last saved.
#[derive(Default)]
pub(super) struct Paging {
    transcript: Pages,
    messages: Pages,
    omits_files: bool,
}

impl Paging {
    fn pages(&self) -> Vec<&Page> {
        self.transcript.0.iter().chain(&self.messages.0).collect()
    }

    fn keep(&mut self, transcript: usize, messages: usize, platform: &dyn Platform) {
        self.transcript.keep(transcript, platform);
        self.messages.keep(messages, platform);
    }
}

/// Only text that starts as ours does is read at any depth: other text could overflow the stack.
pub(super) fn parse(text: &str) -> Option<Value> {
    match text.starts_with(r#"{"version":"#) {
        true => json::parse_own(text),
        false => json::parse(text),
    }
}

/// Whether a later release wrote `stored`, which must then be left as it is.
pub(super) fn is_newer(stored: &Value) -> bool {
    stored["version"]
        .as_u64()
        .is_some_and(|version| version > PAGED_VERSION.into())
}

impl Record {
    /// Gives whether it fitted.
    pub fn write(&mut self, platform: &dyn Platform) -> bool {
        let (transcript, messages) = (self.transcript.checkpoint(), self.thread.checkpoint());
        self.paging.keep(transcript, messages, platform);
        let mut head = self.paged_head(platform);
        let mut fits = shelf::write(platform, &self.key, &head, &self.paging.pages());
        if !fits {
            // New pages need room beside the old head. Left in the new one, their messages take its place.
            self.paging.keep(usize::MAX, usize::MAX, platform);
            head = self.head();
            let write = || shelf::write(platform, &self.key, &head, &self.paging.pages());
            fits = write();
            while !fits && shelf::make_room(platform, &self.key, &head) {
                fits = write();
            }
        }
        self.paging.transcript.mark_written();
        self.paging.messages.mark_written();
        fits
    }

    /// `None` for anything that [`Self::write`] did not write.
    pub fn from_stored(key: &str, mut stored: Value, platform: &dyn Platform) -> Option<Self> {
        if !(1..=PAGED_VERSION.into()).contains(&stored["version"].as_u64()?) {
            return None;
        }
        let mut list = |name: &str, pages: &str| {
            let rest = stored.get_mut(name)?.take();
            pages::read(&stored[pages], rest, key, platform)
        };
        let transcript = list("transcript", "transcriptPages")?;
        let mut messages = Vec::new();
        for message in list("messages", "messagePages")? {
            messages.push(ag_ui::Message::from_value(message).ok()?);
        }
        let mut record = Self {
            id: stored["id"].as_str()?.into(),
            key: key.into(),
            title: lenient(&stored["title"]),
            updated_at: stored["updatedAt"].as_f64()?,
            thread: Thread::new(messages, stored["state"].clone()),
            transcript: lenient::<Vec<_>>(&Value::Array(transcript)).into(),
            idempotency_key: lenient(&stored["idempotencyKey"]),
            agent: lenient(&stored["agent"]),
            rounds: stored["rounds"].as_u64()? as u32,
            ..Self::default()
        };
        if stored["isStateStale"] == true {
            record.thread.mark_state_stale();
        }
        for ask in json::items(&stored["asks"]) {
            let interrupt = Interrupt::from_value(ask["interrupt"].clone()).ok()?;
            record.thread.interrupts.push(interrupt.clone());
            record.asks.push(Ask {
                call_id: lenient(&ask["callId"]),
                interrupt,
                is_legacy: ask["isLegacy"] == true,
                payload: ask.get("payload").cloned(),
            });
        }
        Some(record)
    }

    /// Makes the pages that are due, with the thread's files if it is small enough, and gives the head.
    fn paged_head(&mut self, platform: &dyn Platform) -> String {
        let file_bytes = files::bytes_in(&self.thread);
        // A thread that has once been too large only grows.
        self.paging.omits_files &= file_bytes > 0;
        if !self.paging.omits_files && file_bytes < MAX_BYTES_WITH_FILES {
            self.fill_pages(platform);
            let head = self.head();
            let paged: usize = self.paging.pages().iter().map(|page| page.bytes).sum();
            if file_bytes == 0 || paged + head.len() <= MAX_BYTES_WITH_FILES {
                return head;
            }
        }
        if !std::mem::replace(&mut self.paging.omits_files, true) {
            self.paging.messages = Pages::default();
        }
        self.fill_pages(platform);
        self.head()
    }

    fn fill_pages(&mut self, platform: &dyn Platform) {
        let (key, paging) = (&self.key, &mut self.paging);
        let text_of = |range: Range<usize>| json::text(&&self.transcript[range]);
        paging
            .transcript
            .fill(key, self.transcript.len(), &text_of, platform);
        let (messages, omits_files): (Vec<_>, _) =
            (self.thread.messages().collect(), paging.omits_files);
        let text_of = |range: Range<usize>| json::text(&as_stored(&messages[range], omits_files));
        paging
            .messages
            .fill(key, messages.len(), &text_of, platform);
    }

    fn head(&self) -> String {
        let paging = &self.paging;
        let messages: Vec<_> = self
            .thread
            .messages()
            .skip(paging.messages.items())
            .collect();
        json::text(&Head {
            version: if paging.pages().is_empty() {
                1
            } else {
                PAGED_VERSION
            },
            id: &self.id,
            title: &self.title,
            updated_at: self.updated_at,
            idempotency_key: &self.idempotency_key,
            agent: &self.agent,
            rounds: self.rounds,
            transcript_pages: paging.transcript.names(),
            transcript: &self.transcript[paging.transcript.items()..],
            asks: &self.asks,
            state: &self.thread.state,
            is_state_stale: self.thread.is_state_stale(),
            message_pages: paging.messages.names(),
            messages: as_stored(&messages, paging.omits_files),
        })
    }
}

fn as_stored<'a>(
    messages: &[&'a ag_ui::Message],
    omits_files: bool,
) -> Vec<Cow<'a, ag_ui::Message>> {
    let copy = |&message: &&'a ag_ui::Message| match omits_files {
        true => files::without_bytes(message),
        false => Cow::Borrowed(message),
    };
    messages.iter().map(copy).collect()
}
