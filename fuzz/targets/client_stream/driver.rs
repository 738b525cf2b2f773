//! A page that agrees to everything, and a server that streams given bodies.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use sago_core::client::{Client, Outgoing, Output, Page, Reply};
use sago_core::config::Config;
use sago_core::event::{Event, TurnEvent};
use sago_core::json::into_object;
use sago_core::model::ToolCall;
use sago_core::wire::ag_ui::{AgUi, Platform};
use sago_core::wire::ago::FunctionSchema;
use sago_core::wire::{Operation, Request};
use serde_json::{Value, json};

const THREAD: &str = "c";

#[derive(Clone, Default)]
pub struct Browser {
    /// Every text that each key has had.
    storage: Rc<RefCell<BTreeMap<String, Vec<String>>>>,
    last_id: Cell<u32>,
}

pub struct Driver {
    pub client: Client,
    pub log: Vec<Output>,
    /// How much of the log has been acted on.
    done: usize,
}

impl Driver {
    /// With a browser, it speaks AG-UI.
    pub fn new(browser: Option<Browser>) -> Self {
        let config = |options| Config::new(&into_object(options)).unwrap();
        let client = match browser {
            Some(browser) => Client::with_wire(
                config(json!({"agUiUrl": "/agent", "onTicket": true})),
                Box::new(AgUi::new(Box::new(browser))),
            ),
            None => Client::new(config(json!({"baseUrl": "/"}))),
        };
        Self {
            client,
            log: Vec::new(),
            done: 0,
        }
    }

    /// Asks until no body is left. Each arrives in reads of `read_bytes`.
    pub fn chat(&mut self, mut bodies: VecDeque<&[u8]>, read_bytes: usize) {
        while !bodies.is_empty() {
            let question = Outgoing {
                content: "Go".into(),
                conversation_id: THREAD.into(),
                idempotency_key: "key".into(),
                ..Outgoing::default()
            };
            self.client.send(question, page());
            self.drain();
            while self.done < self.log.len() {
                self.act(&mut bodies, read_bytes);
                self.drain();
            }
        }
    }

    pub fn drain(&mut self) {
        self.log.extend(std::iter::from_fn(|| self.client.poll()));
    }

    /// The thread as the AG-UI wire keeps it.
    pub fn thread(&mut self) -> Value {
        self.client.request(Operation::Conversation(THREAD.into()));
        match self.client.poll() {
            Some(Output::Settle(_, Ok(Reply::Json(thread)))) => thread,
            _ => Value::Null,
        }
    }

    /// Acts on one output. A stream is read to its end first, so the size of its reads decides nothing.
    fn act(&mut self, bodies: &mut VecDeque<&[u8]>, read_bytes: usize) {
        self.done += 1;
        match &self.log[self.done - 1] {
            &Output::Fetch(id, ref request) => {
                let body = match is_stream(request) {
                    true => bodies.pop_front().unwrap_or_default(),
                    false => br#"{"resume":{"ready":true}}"#,
                };
                self.client.handle_head(id, 200, true);
                for read in body.chunks(read_bytes) {
                    self.client.handle_bytes(id, read);
                    self.drain();
                }
                self.client.handle_end(id);
            }
            Output::Judge(call, _) => self.client.handle_judgement(*call, false),
            Output::Run(call, _) => self.client.handle_outcome(*call, Ok(Some(1.into()))),
            Output::AwaitGate(turn, _) => self.client.handle_gate_open(*turn, page()),
            Output::Emit(Event::Turn(_, TurnEvent::ToolCall(call)))
                if call.status == ToolCall::WAITING_INPUT =>
            {
                let reply = match call.form_schema {
                    Some(_) => Operation::SubmitToolCall(call.id.clone(), json!({})),
                    None => Operation::DecideToolCall(call.id.clone(), true),
                };
                self.client.request(reply);
            }
            _ => {}
        }
    }
}

fn is_stream(request: &Request) -> bool {
    let ends = ["/agent", "/messages", "/continue"];
    ends.iter().any(|end| request.url.ends_with(end))
}

fn page() -> Page {
    let function = FunctionSchema {
        name: "f".into(),
        ..FunctionSchema::default()
    };
    Page {
        functions: vec![function],
        ..Page::default()
    }
}

impl Platform for Browser {
    fn new_id(&self) -> String {
        self.last_id.set(self.last_id.get() + 1);
        // A real id cannot be guessed, and no body holds a zero byte.
        format!("\0{}", self.last_id.get())
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn parse_date(&self, date: &str) -> f64 {
        date.parse().unwrap_or(f64::NAN)
    }

    fn has_storage(&self) -> bool {
        true
    }

    fn read(&self, key: &str) -> Option<String> {
        let text = self.storage.borrow().get(key)?.last().cloned();
        text.filter(|text| !text.is_empty())
    }

    fn revision(&self, key: &str) -> Option<u32> {
        Some(self.storage.borrow().get(key)?.len() as u32)
    }

    fn size(&self, key: &str) -> usize {
        self.read(key).map_or(0, |text| text.encode_utf16().count())
    }

    fn write(&self, key: &str, text: &str) -> bool {
        let mut storage = self.storage.borrow_mut();
        storage.entry(key.into()).or_default().push(text.into());
        true
    }

    fn remove(&self, key: &str) {
        self.write(key, "");
    }

    fn report_full(&self) {
        panic!("this storage has no quota");
    }

    fn watch_unload(&self, _: bool) {}
}
