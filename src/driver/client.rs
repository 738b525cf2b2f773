//! The loop that carries out the core's outputs.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo_timers::callback::Timeout;
use js_sys::{Date, Promise};
use sago_core::client::{Client as Core, Output, PromiseId, Reply};
use sago_core::config::Config;
use sago_core::error::Error;
use sago_core::event::{Event, FunctionOutcome};
use sago_core::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::host::{Host, WeakRef};
use super::http::Transfers;
use super::to_js;
use super::wires::{AgUiPart, Wires};

pub(crate) type Settle = Box<dyn FnOnce(Result<Reply, Error>)>;
type Subscriber = Rc<dyn Fn(&Event)>;

/// A handle on a client. While one exists, so do the page's listeners.
#[derive(Clone)]
pub struct Client {
    pub(super) shared: Rc<Shared>,
    pub(super) host: Host,
}

/// What JavaScript's `AgoClient` owns. It holds the host weakly, since the host leads back to it:
/// a client that the page forgets is collected once its last request has ended.
pub struct IdleClient {
    shared: Rc<Shared>,
    host: WeakRef,
}

pub(super) struct Shared {
    core: RefCell<Core>,
    wires: Wires,
    pub transfers: Transfers,
    promises: RefCell<Vec<(PromiseId, Settle)>>,
    /// Replaced, not changed, so that a subscriber may come or go during an event.
    subscribers: RefCell<Rc<[Subscriber]>>,
    alarm: RefCell<Option<(f64, Timeout)>>,
    is_draining: Cell<bool>,
}

/// Unsubscribes when dropped.
#[must_use]
pub struct Subscription(Weak<Shared>, Subscriber);

impl IdleClient {
    pub fn new(config: Config, host: &Host) -> Self {
        let wires = Wires::new(host);
        let mut core = Core::with_wire(config, Box::new(wires.clone()));
        if host.claims().is_enabled() {
            core.enable_tab_coordination();
        }
        let shared = Shared {
            core: RefCell::new(core),
            wires,
            transfers: Transfers::default(),
            promises: RefCell::default(),
            subscribers: RefCell::default(),
            alarm: RefCell::default(),
            is_draining: Cell::default(),
        };
        let idle = Self {
            shared: Rc::new(shared),
            host: WeakRef::new(host),
        };
        idle.wake().drain();
        idle
    }

    pub fn wake(&self) -> Client {
        Client {
            shared: self.shared.clone(),
            host: self.host.host(),
        }
    }
}

impl Client {
    /// `subscriber` hears each event before the page's listeners do, and may call back in.
    pub fn subscribe(&self, subscriber: impl Fn(&Event) + 'static) -> Subscription {
        let subscriber: Subscriber = Rc::new(subscriber);
        let mut subscribers = self.shared.subscribers.borrow_mut();
        *subscribers = [&subscribers[..], std::slice::from_ref(&subscriber)]
            .concat()
            .into();
        Subscription(Rc::downgrade(&self.shared), subscriber)
    }

    /// The core, told the time. No code of the page may run while this is held.
    pub fn core(&self) -> std::cell::RefMut<'_, Core> {
        let now = Date::now();
        let mut core = self.shared.core.borrow_mut();
        core.set_time(now);
        core
    }

    pub(crate) fn ag_ui(&self) -> Result<&dyn AgUiPart, Error> {
        self.shared.wires.ag_ui()
    }

    pub(super) fn when_settled(&self, promise: PromiseId, settle: Settle) {
        self.shared.promises.borrow_mut().push((promise, settle));
    }

    /// Carries out all that the core has to do. A call from within a listener returns at once,
    /// and its outputs follow that listener's event.
    pub fn drain(&self) {
        let is_nested = self.shared.is_draining.replace(true);
        // A change of user cannot wait its turn: the listener's next line may make a request.
        let id_request = self.shared.core.borrow_mut().take_id_request();
        if let Some(request) = id_request {
            self.assign_anonymous_id(&request);
        }
        if is_nested {
            return;
        }
        loop {
            let Some(output) = self.shared.core.borrow_mut().poll() else {
                break;
            };
            match output {
                Output::Emit(event) => self.announce(&event),
                other => self.carry_out(other),
            }
        }
        self.shared.is_draining.set(false);
        self.set_alarm();
    }

    pub(super) fn announce(&self, event: &Event) {
        let subscribers = self.shared.subscribers.borrow().clone();
        for subscriber in subscribers.iter() {
            subscriber(event);
        }
        super::events::tell_page(&self.host, event);
    }

    // Kept out of the loop that each chunk runs: an engine optimizes that loop whole.
    #[inline(never)]
    fn carry_out(&self, output: Output) {
        match output {
            Output::Emit(event) => self.announce(&event),
            Output::Settle(promise, result) => {
                let mut promises = self.shared.promises.borrow_mut();
                if let Some(index) = promises.iter().position(|(id, _)| *id == promise) {
                    let (_, settle) = promises.swap_remove(index);
                    drop(promises);
                    settle(result);
                }
            }
            Output::Fetch(id, request) => self.fetch(id, request),
            Output::Errand(id, errand) => self.run_errand(id, errand),
            Output::Abort(id) => self.shared.transfers.abort(id),
            Output::Judge(call, invocation) => self.validate_call(call, invocation),
            Output::Lock(call, key) => self.lock_call(call, key),
            Output::Unlock(key) => self.host.claims().unlock(&key),
            Output::Mark(key, marker) => self.store_marker(&key, &marker),
            Output::Run(call, invocation) => self.after(
                self.host.run(to_js(&invocation)),
                Box::new(move |client, result| client.core().handle_outcome(call, outcome(result))),
            ),
            Output::AwaitGate(turn, ids) => self.after(
                self.host.pass_gate(to_js(&ids)),
                Box::new(move |client, _| {
                    let page = client.host.page();
                    client.core().handle_gate_open(turn, page);
                }),
            ),
            Output::RefreshJwt(id) => self.after(
                self.host.fresh_jwt(),
                Box::new(move |client, jwt| {
                    client
                        .core()
                        .handle_jwt(id, jwt.ok().and_then(|jwt| jwt.as_string()))
                }),
            ),
            Output::Warn(message) => self.host.warn(&message),
        }
    }

    /// Runs `then` once `promise` has settled, and drains.
    pub(super) fn after(&self, promise: Promise, then: Continuation) {
        let client = self.clone();
        spawn_local(async move {
            then(&client, JsFuture::from(promise).await);
            client.drain();
        });
    }

    /// A deadline that has moved later leaves the timer alone: it fires early, and is set again.
    fn set_alarm(&self) {
        let Some(deadline) = self.shared.core.borrow().next_deadline() else {
            self.shared.alarm.take();
            return;
        };
        let mut alarm = self.shared.alarm.borrow_mut();
        if alarm
            .as_ref()
            .is_some_and(|(armed_for, _)| *armed_for <= deadline)
        {
            return;
        }
        let client = self.clone();
        let timeout = Timeout::new((deadline - Date::now()) as u32, move || {
            client.shared.alarm.take();
            let mut core = client.core();
            // Timers and the wall clock can disagree.
            core.set_time(deadline.max(Date::now()));
            core.handle_timeout();
            drop(core);
            client.drain();
        });
        *alarm = Some((deadline, timeout));
    }
}

type Continuation = Box<dyn FnOnce(&Client, Result<JsValue, JsValue>)>;

fn outcome(result: Result<JsValue, JsValue>) -> FunctionOutcome {
    let text = result
        .map_err(|reason| reason.as_string().unwrap_or_default())?
        .as_string();
    let parse =
        |text: String| json::parse(&text).ok_or("The result is nested 128 levels deep or more.");
    Ok(text.map(parse).transpose()?)
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if let Some(shared) = self.0.upgrade() {
            let mut others = shared.subscribers.borrow().to_vec();
            others.retain(|other| !Rc::ptr_eq(other, &self.1));
            shared.subscribers.replace(others.into());
        }
    }
}
