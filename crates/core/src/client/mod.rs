//! The client as a state machine.

mod calls;
mod claims;
mod exchange;
mod io;
mod orphans;
mod outbox;
mod response;
mod results;
mod resume;
mod stop;
mod stream;
mod timers;
mod token;
mod turn;
mod user;
mod verify;

pub(crate) use calls::check_call_count;
pub use claims::Marker;
pub use io::*;

use crate::config::{Config, FunctionsMode};
use crate::context::Memory;
use crate::error::Error;
use crate::event::TurnId;
use crate::json::Object;
use crate::model::{Message, Status, Timestamp};
use crate::session::{IdRequest, User, UserChange};
use crate::wire::ago::{Ago, SendBody};
use crate::wire::{Operation, Wire};
use calls::Call;
use exchange::{Exchange, Purpose};
use outbox::Outbox;
use timers::Timer;
use turn::{Phase, Stream, Turn};

/// A chat client with no socket, no clock and no host code.
///
/// A driver uses it in this order:
/// 1. [`set_time`](Self::set_time), then one action (such as [`send`](Self::send)) or one `handle_*`.
/// 2. [`take_id_request`](Self::take_id_request), even in host code that has called back in.
/// 3. [`poll`](Self::poll) until it gives `None`, carrying each [`Output`] out. Host code that runs
///    then may call back in, since no borrow is held between two polls.
/// 4. Arm one timer for [`next_deadline`](Self::next_deadline).
pub struct Client {
    config: Config,
    wire: Box<dyn Wire>,
    turns: Vec<Turn>,
    calls: Vec<Call>,
    /// The locks of functions that were running when the client was destroyed.
    detached_locks: Vec<(CallId, String)>,
    /// Other tabs and later page loads may receive the same calls.
    has_tabs: bool,
    exchanges: Vec<Exchange>,
    timers: Vec<Timer>,
    outbox: Outbox,
    now: f64,
    last_id: u32,
    /// The latest request for a token. An earlier one may have been for another visitor.
    refresh: RefreshId,
    id_request: Option<IdRequest>,
    /// A turn has been opened under the present anonymous id.
    has_conversation: bool,
    is_remote_change: bool,
    visitor: u32,
    connected: bool,
    report_frames: bool,
    /// The latest threads in which an empty answer was warned of.
    warned_of_empty: Vec<String>,
    pub memory: Memory,
}

impl Client {
    pub fn new(config: Config) -> Self {
        Self::with_wire(config, Box::new(Ago))
    }

    pub fn with_wire(config: Config, wire: Box<dyn Wire>) -> Self {
        let mut client = Self {
            memory: Memory::new(config.max_activity_entries),
            id_request: Some(IdRequest {
                change: UserChange::Arrival,
                current_id: config.identity.anonymous_id.clone(),
                previous_user: User::default(),
                previous_scopes: Vec::new(),
                user: config.get_user(),
            }),
            config,
            wire,
            turns: Vec::new(),
            calls: Vec::new(),
            detached_locks: Vec::new(),
            has_tabs: false,
            exchanges: Vec::new(),
            timers: Vec::new(),
            outbox: Outbox::default(),
            now: 0.0,
            last_id: 0,
            refresh: RefreshId(0),
            has_conversation: false,
            is_remote_change: false,
            visitor: 0,
            connected: true,
            report_frames: false,
            warned_of_empty: Vec::new(),
        };
        client.warn_of_suspect_base_url();
        client
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Merges `options` into the config, or changes nothing.
    pub fn configure(&mut self, options: &Object) -> Result<(), Error> {
        let next = self.config.merged(options)?;
        let moved = next.base_url != self.config.base_url;
        self.adopt(next);
        if moved {
            self.warn_of_suspect_base_url();
        }
        Ok(())
    }

    /// Milliseconds since the epoch.
    pub fn set_time(&mut self, now: f64) {
        self.now = now;
    }

    /// Whether anyone listens for raw frames, which cost a copy each.
    pub fn report_frames(&mut self, wanted: bool) {
        self.report_frames = wanted;
    }

    /// True from a send until its last stream ends, pauses included.
    pub fn is_generating(&self) -> bool {
        !self.turns.is_empty()
    }

    /// Starts a turn. The promise settles when its first stream ends.
    pub fn send(&mut self, message: Outgoing, page: Page) -> (TurnId, PromiseId) {
        self.abandon_pauses_in(&message.conversation_id);
        let agent = match message.agent_id.as_str() {
            "" => self.config.agent(),
            agent => agent,
        };
        let mode = message.functions_mode.unwrap_or(self.config.functions_mode);
        let pauses = mode == FunctionsMode::Pause && !page.functions.is_empty();
        let body = SendBody {
            content: message.content,
            conversation_id: present(&message.conversation_id),
            agent_id: present(agent),
            client_functions: page.functions,
            client_functions_mode: pauses.then(|| "pause".into()),
            client_context: self.memory.context_for_request(&page.path, page.context),
            hidden: message.hidden,
            idempotency_key: present(&message.idempotency_key),
        };
        let promise = self.new_promise();
        let operation = Operation::Send(body, message.files);
        let turn = self.open_turn(Message::default(), operation, Some(promise));
        turn.asked_in = message.conversation_id;
        (turn.id, promise)
    }

    /// Follows an answer that is still being written, as after a reload.
    pub fn rejoin(&mut self, answer: Message, how: Rejoin) -> TurnId {
        let operation = Operation::Rejoin(answer.id.clone());
        let turn = self.open_turn(answer, operation, None);
        turn.runs_functions = how == Rejoin::TakeOver;
        turn.id
    }

    /// Makes a request that is not part of a turn.
    pub fn request(&mut self, operation: Operation) -> PromiseId {
        // With no server to tell, only closing its stream stops an answer.
        if let Operation::Stop(id) = &operation
            && self.config.ag_ui.is_on()
            && let Some(turn) = self.turns.iter().find(|turn| turn.answer.id == *id)
        {
            return self.stop(Some(turn.id));
        }
        let promise = self.new_promise();
        let purpose = match &operation {
            Operation::SubmitToolCall(id, _) | Operation::DecideToolCall(id, _) => {
                Purpose::Decision {
                    promise,
                    call_id: id.clone(),
                    is_refusal: matches!(operation, Operation::DecideToolCall(_, false)),
                }
            }
            _ => Purpose::Caller(promise),
        };
        self.begin(operation, purpose);
        promise
    }

    /// The next thing to do. Streams are decoded here, one update at a time.
    pub fn poll(&mut self) -> Option<Output> {
        loop {
            if let Some(output) = self.outbox.pop() {
                return Some(output);
            }
            if !self.advance_exchanges() {
                return None;
            }
        }
    }

    fn open_turn(
        &mut self,
        answer: Message,
        operation: Operation,
        promise: Option<PromiseId>,
    ) -> &mut Turn {
        self.has_conversation = true;
        let id = TurnId(self.new_id());
        let request = self.begin(operation, Purpose::Answer(id));
        let answer = Message {
            status: Status::InProgress,
            created_at: Timestamp::EpochMs(self.now),
            ..answer
        };
        let phase = Phase::Streaming(Stream::new(request));
        self.turns.push(Turn::new(id, answer, phase, promise));
        let last = self.turns.len() - 1;
        &mut self.turns[last]
    }

    fn warn_of_suspect_base_url(&mut self) {
        if self.config.has_suspect_base_url() {
            self.outbox.warn(&format!(
                "config_suspect_base_url: `baseUrl` is \"{}\", which resolves against the page. \
                 Start it with https:// or /.",
                self.config.base_url
            ));
        }
    }

    fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    fn new_promise(&mut self) -> PromiseId {
        PromiseId(self.new_id())
    }
}

fn present(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}
