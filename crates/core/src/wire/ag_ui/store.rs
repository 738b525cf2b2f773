//! A visitor's threads: finding, opening and listing them.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value;

use super::record::Record;
use super::{Platform, not_found, shelf};
use crate::config::Config;
use crate::error::Error;
use crate::json::{self, Object, object};
use crate::model::Status;

/// An answer that another tab began counts as cut off after this long without a word from it.
const ABANDONED_AFTER_MS: f64 = 300_000.0;
const DEFAULT_PAGE_SIZE: u32 = 20;

pub(super) type Shared = Rc<RefCell<Record>>;

pub(super) struct Store {
    pub platform: Rc<dyn Platform>,
    /// What a new thread's state starts as.
    pub initial_state: Value,
    /// The key of the thread last sent to or opened.
    pub current: String,
    /// One of these starts the key of each thread that this visitor has with this agent. New threads get the last.
    scopes: Vec<String>,
    pub records: Vec<Shared>,
}

impl Store {
    pub fn new(platform: Box<dyn Platform>) -> Self {
        Self {
            platform: platform.into(),
            initial_state: Object::new().into(),
            current: String::new(),
            scopes: Vec::new(),
            records: Vec::new(),
        }
    }

    /// From now on only the threads of this config's agent and visitor are seen.
    pub fn select(&mut self, config: &Config) {
        self.scopes = config.get_storage_scopes();
    }

    pub fn is_in_scope(&self, key: &str) -> bool {
        self.scopes.iter().any(|scope| key.starts_with(scope))
    }

    /// The page clears its storage itself, since it must even if this wire never ran.
    pub fn clear(&mut self) {
        self.records.clear();
        self.initial_state = Object::new().into();
    }

    pub fn get(&mut self, id: &str) -> Option<Shared> {
        (0..self.scopes.len()).find_map(|index| self.load(&[&self.scopes[index], id].concat()))
    }

    pub fn create(&mut self, id: String) -> Shared {
        let mut record = Record {
            key: self.scopes.last().cloned().unwrap_or_default() + &id,
            id,
            ..Record::default()
        };
        record.thread.state = self.initial_state.clone();
        self.keep(record)
    }

    pub fn named_or_current(&mut self, id: &str) -> Result<Option<Shared>, Error> {
        match id {
            "" => Ok(self.load(&self.current.clone())),
            id => self.get(id).map(Some).ok_or_else(no_such_thread),
        }
    }

    /// Looks in the current thread first, which spares reading the others.
    pub fn find(&mut self, is_it: &dyn Fn(&Record) -> bool) -> Option<Shared> {
        let current = self
            .load(&self.current.clone())
            .filter(|record| is_it(&record.borrow()));
        current.or_else(|| {
            self.all()
                .into_iter()
                .find(|record| is_it(&record.borrow()))
        })
    }

    pub fn open(&mut self, id: &str) -> Result<Value, Error> {
        let record = self
            .get(id)
            .filter(|record| !record.borrow().transcript.is_empty());
        let record = record.ok_or_else(no_such_thread)?;
        let mut record = record.borrow_mut();
        let silence = self.platform.now() - record.updated_at;
        if !record.is_running
            && record.status() == Status::InProgress
            && silence > ABANDONED_AFTER_MS
        {
            record.break_off(Status::Error);
        }
        self.current = record.key.clone();
        let mut conversation = summary(&record);
        conversation["messages"] = json::value(&&record.transcript[..]);
        Ok(conversation)
    }

    pub fn list(&mut self, page: Option<u32>, page_size: Option<u32>) -> Value {
        let all = self.all();
        let size = page_size.unwrap_or(DEFAULT_PAGE_SIZE).max(1) as usize;
        let start = size.saturating_mul(page.unwrap_or(1).max(1) as usize - 1);
        let data = all
            .iter()
            .skip(start)
            .take(size)
            .map(|record| summary(&record.borrow()));
        object([
            ("data", Value::Array(data.collect())),
            ("has_more", (all.len().saturating_sub(start) > size).into()),
            ("total", all.len().into()),
        ])
    }

    /// Newest first.
    fn all(&mut self) -> Vec<Shared> {
        for key in shelf::keys(&*self.platform) {
            self.load(&key);
        }
        let mut all: Vec<Shared> = Vec::new();
        for shared in &self.records {
            let record = shared.borrow();
            if self.is_in_scope(&record.key) && !record.transcript.is_empty() {
                let newer =
                    all.partition_point(|other| other.borrow().updated_at > record.updated_at);
                all.insert(newer, shared.clone());
            }
        }
        all
    }

    pub fn keep(&mut self, record: Record) -> Shared {
        let record = Rc::new(RefCell::new(record));
        self.records.push(record.clone());
        record
    }
}

fn summary(record: &Record) -> Value {
    object([
        ("id", record.id.as_str().into()),
        ("title", record.title.as_str().into()),
        ("last_message_at", record.updated_at.into()),
    ])
}

fn no_such_thread() -> Error {
    not_found("This browser has no such conversation.")
}
