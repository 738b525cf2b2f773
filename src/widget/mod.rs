//! One widget's state, and all that can be done to it. Components read it through [`chat`].
//!
//! The client's events go into the core's `Transcript`, and its changes wake the views. No borrow
//! is held while the page's code runs, since that may call straight back in.

mod calls;
mod collectors;
mod events;
mod feedback;
mod files;
mod host;
mod kept;
mod memory;
mod rows;
mod settings;
mod tabs;
mod thread;
mod thread_list;
mod turns;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

pub use calls::Reply;
pub use files::{Picked, PickedFiles};
use futures_channel::oneshot;
use gloo_timers::callback::Timeout;
pub use host::Host;
use leptos::prelude::*;
use sago_core::transcript::{Transcript, Unfinished};
pub use settings::Settings;
pub use thread_list::last_active;

use crate::driver::{Client, Subscription};
use crate::markdown::MarkdownOptions;

#[derive(Clone)]
pub struct Chat(Rc<State>);

pub struct State {
    pub client: Client,
    pub host: Host,
    pub settings: Settings,
    pub markdown: Rc<MarkdownOptions>,
    /// The composer's files.
    pub files: PickedFiles,
    pub screen: ArcRwSignal<Screen>,
    /// What stands in the composer's place.
    pub block: ArcRwSignal<Block>,
    /// Of the open thread.
    pub loading: ArcRwSignal<Loading>,
    pub thread_list: thread_list::ThreadList,
    /// Raised when the list should show its end.
    pub jump: ArcTrigger,
    /// Raised when the draft changes.
    pub typed: ArcTrigger,

    transcript: RefCell<Transcript>,
    rows: rows::Rows,
    /// Counts the threads opened, so that a late reply can tell that the visitor has moved on.
    visit: ArcRwSignal<u32>,
    /// Counts loads and sends. A copy of the thread from before the latest is out of date.
    edition: Cell<u32>,
    /// The server knows more, and should be asked once no turn is running.
    is_behind: Cell<bool>,
    /// The page's forms have yet to hear of the open thread.
    is_unannounced: Cell<bool>,
    /// Another tab runs the open thread's turn.
    is_watching: Cell<bool>,
    /// From the last page, until the thread has loaded.
    unfinished: RefCell<Vec<Unfinished>>,
    /// Files that were sent, whose previews are still on show.
    previews: RefCell<Vec<Picked>>,
    kept: RefCell<Vec<(String, Rc<dyn Any>)>>,
    /// The call that the visitor has last replied to, until the server answers.
    replying_to: RefCell<String>,
    came_from: Cell<Screen>,
    stage: Cell<Stage>,
    timer: Cell<Option<Timeout>>,
    waiters: RefCell<Vec<oneshot::Sender<()>>>,
    subscription: Cell<Option<Subscription>>,
}

/// Only the bubble leaves `Chat`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Home,
    Chat,
    History,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    None,
    FormPending,
    TicketFiled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    Idle,
    Busy,
    Failed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The page may still be setting the client up.
    Mounted,
    Started,
    /// The visitor has done something, so no thread opens by itself.
    Touched,
    Closed,
}

/// The chat of the widget that is being drawn, or whose event is being handled.
pub fn chat() -> Chat {
    expect_context::<StoredValue<Chat, LocalStorage>>().get_value()
}

/// A text from js/labels/english.ts, in the visitor's language or as the page overrides it.
pub fn label(key: &str) -> String {
    chat().host.label(key)
}

impl Deref for Chat {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl Chat {
    pub fn new(client: Client, host: Host, settings: Settings) -> Self {
        let first_screen = settings.first_screen();
        let chat = Self(Rc::new(State {
            markdown: Rc::new(MarkdownOptions::new(
                settings.allow_html,
                settings.image_origins.clone(),
                &|key| host.label(key),
            )),
            files: PickedFiles::new(host.clone(), settings.is_bubble),
            screen: ArcRwSignal::new(first_screen),
            block: ArcRwSignal::new(Block::None),
            loading: ArcRwSignal::new(Loading::Busy),
            came_from: Cell::new(first_screen),
            stage: Cell::new(Stage::Mounted),
            thread_list: Default::default(),
            jump: ArcTrigger::new(),
            typed: ArcTrigger::new(),
            transcript: RefCell::default(),
            rows: Default::default(),
            visit: ArcRwSignal::new(0),
            edition: Cell::default(),
            is_behind: Cell::default(),
            is_unannounced: Cell::default(),
            is_watching: Cell::default(),
            unfinished: RefCell::default(),
            previews: RefCell::default(),
            kept: RefCell::default(),
            replying_to: RefCell::default(),
            timer: Cell::default(),
            waiters: RefCell::default(),
            subscription: Cell::default(),
            client,
            host,
            settings,
        }));
        let listener = chat.clone();
        let subscription = chat.client.subscribe(move |event| listener.handle(event));
        chat.subscription.set(Some(subscription));
        chat
    }

    /// Lets go of everything. A running answer is left to the server, for the next mount to rejoin.
    pub fn close(&self) {
        self.remember(true);
        self.stage.set(Stage::Closed);
        self.subscription.take();
        let turns = self.transcript.borrow().turns();
        for turn in turns {
            self.client.leave(turn);
        }
        self.move_on("");
    }

    pub fn show(&self, screen: Screen) {
        self.touch();
        let current = self.screen.get_untracked();
        if screen == current || !self.settings.is_bubble {
            return;
        }
        self.came_from.set(current);
        self.screen.set(screen);
        self.host.keep_focus();
        if screen == Screen::History {
            self.refresh_threads_soon();
        }
    }

    pub fn go_back(&self) {
        self.show(self.came_from.get());
    }

    /// A number that changes with each thread opened, for views that belong to one.
    pub fn visit(&self) -> u32 {
        self.visit.get()
    }

    fn touch(&self) {
        self.start();
        if self.stage.get() == Stage::Started {
            self.stage.set(Stage::Touched);
        }
    }

    /// Runs `action` after a while, in place of the one that was due, unless the thread is left.
    fn later(&self, delay_ms: u32, action: Box<dyn FnOnce(&Self)>) {
        let chat = self.clone();
        let timeout = Timeout::new(delay_ms, move || action(&chat));
        self.timer.set(Some(timeout));
    }

    /// Waits until `holds`. Gives `false` if the thread is left first.
    async fn until(&self, holds: &dyn Fn() -> bool) -> bool {
        let visit = self.visit.get_untracked();
        while self.stage.get() != Stage::Closed && self.visit.get_untracked() == visit {
            if holds() {
                return true;
            }
            let (waiter, change) = oneshot::channel();
            self.waiters.borrow_mut().push(waiter);
            _ = change.await;
        }
        false
    }
}

impl Screen {
    pub const ALL: [Self; 3] = [Self::Home, Self::Chat, Self::History];

    pub fn name(self) -> &'static str {
        match self {
            Self::Home => "home",
            Self::Chat => "chat",
            Self::History => "history",
        }
    }
}
