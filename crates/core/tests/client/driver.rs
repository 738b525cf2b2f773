//! A driver that only takes notes.

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use sago_core::client::{Client, Outgoing, Output, Page, PromiseId, RequestId};
use sago_core::config::Config;
use sago_core::event::{Event, TurnEvent, TurnId};
use sago_core::json::into_object;
use serde_json::{Value, json};

pub fn seeded(cases: u32) -> ProptestConfig {
    let from_environment = ProptestConfig::default();
    ProptestConfig {
        cases: cases.max(from_environment.cases),
        rng_seed: RngSeed::Fixed(0x5a60),
        failure_persistence: None,
        ..from_environment
    }
}

pub fn frame(value: Value) -> String {
    format!("data: {value}\n\n")
}

pub fn start() -> String {
    frame(json!({"message_id": "m1", "thread": {"id": "c1"}, "status": "IN_PROGRESS"}))
}

pub struct Driver {
    pub client: Client,
    /// Every output so far.
    pub log: Vec<Output>,
}

impl Driver {
    pub fn new() -> Self {
        let options = json!({"baseUrl": "/", "userJwt": "stale", "getUserJwt": true});
        Self {
            client: Client::new(Config::new(&into_object(options)).unwrap()),
            log: Vec::new(),
        }
    }

    pub fn send(&mut self) -> (TurnId, PromiseId) {
        self.client.send(Outgoing::default(), Page::default())
    }

    pub fn drain(&mut self) {
        self.log.extend(std::iter::from_fn(|| self.client.poll()));
    }

    /// Answers the newest request with a status line.
    pub fn answer(&mut self, status: u16) -> RequestId {
        self.drain();
        let request = self.log.iter().rev().find_map(|output| match output {
            Output::Fetch(id, _) => Some(*id),
            _ => None,
        });
        self.client.handle_head(request.unwrap(), status, true);
        request.unwrap()
    }

    pub fn feed(&mut self, request: RequestId, bytes: impl AsRef<[u8]>) {
        self.client.handle_bytes(request, bytes.as_ref());
        self.drain();
    }

    pub fn end(&mut self, request: RequestId) {
        self.client.handle_end(request);
        self.drain();
    }

    pub fn pass_time_to(&mut self, now: f64) {
        self.client.set_time(now);
        self.client.handle_timeout();
        self.drain();
    }

    pub fn events(&self) -> Vec<&TurnEvent> {
        let events = self.log.iter().filter_map(|output| match output {
            Output::Emit(Event::Turn(_, event)) => Some(event),
            _ => None,
        });
        events.collect()
    }

    /// The answer of the last turn that ended.
    pub fn ended(&self) -> Option<&sago_core::model::Message> {
        self.events()
            .into_iter()
            .rev()
            .find_map(|event| match event {
                TurnEvent::Ended(answer) => Some(&**answer),
                _ => None,
            })
    }

    pub fn urls(&self) -> Vec<&str> {
        let urls = self.log.iter().filter_map(|output| match output {
            Output::Fetch(_, request) => request.url.strip_prefix("/api/sdk/v1/"),
            _ => None,
        });
        urls.collect()
    }
}
