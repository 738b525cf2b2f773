//! A third party's form, in a sandbox. js/frame/main.ts is the other end of the channel.

use gloo_timers::callback::Timeout;
use js_sys::Array;
use leptos::prelude::*;
use sago_core::json::{self, Object, object};
use sago_core::ticket::{embed_answers, embed_prefill, is_sent};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlIFrameElement, MessageChannel, MessageEvent, MessagePort};

use super::pending::Pending;
use super::reply::conclude;
use super::{Filed, banner, name_of};
use crate::components::controls::{Button, Group, Notice, Spinner, notice, optional_text, part};
use crate::components::failure::Setback;
use crate::components::flow::{When, live, on_leave, switch};
use crate::components::tool_call::list::Place;
use crate::driver::{from_js, to_js};
use crate::hooks::use_listener;
use crate::widget::{chat, label};

const TIMEOUT_MS: u32 = 30_000;
/// The stored entry that marks a form whose receiver has responded, so that the next page shows it collapsed.
const RESPONDED_KEY: &str = "embed:responded";

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Loading,
    Shown,
    /// The frame shows the receiver's response, whose status it cannot read.
    Responded,
    /// The label that says what it waited for in vain.
    TimedOut(&'static str),
}

#[derive(Clone, Copy)]
struct Frame {
    place: Place,
    phase: RwSignal<Phase>,
    height: RwSignal<u64>,
    /// What the visitor last tried to send. A new frame starts with it.
    answers: StoredValue<Object>,
    deadline: StoredValue<Option<Timeout>, LocalStorage>,
    port: StoredValue<Option<MessagePort>, LocalStorage>,
}

#[component]
pub(super) fn Embed(place: Place) -> impl IntoView {
    let call = place.call();
    if is_sent(&call) {
        return view! { <Filed place /> }.into_any();
    }
    let entered = from_js(&chat().host.entered_in(&name_of(&chat(), &call)), "");
    let starts_collapsed = entered.is_ok_and(|entered| entered[RESPONDED_KEY] == "true");
    if call.embed_html.is_none_or(|html| html.trim().is_empty()) {
        return notice(
            "ago-ticket-form__error",
            "danger",
            "ticket.noEmbedConfigured",
        );
    }
    let frame = Frame {
        place,
        phase: RwSignal::new(Phase::Loading),
        height: RwSignal::new(0),
        answers: StoredValue::default(),
        deadline: StoredValue::new_local(None),
        port: StoredValue::new_local(None),
    };
    let loads = RwSignal::new(0);
    let retry = move || loads.update(|loads| *loads += 1);
    let state = move || {
        match frame.phase.get() {
        Phase::Shown => None,
        Phase::Loading => Some(
            view! { <Group names="sg-overlay"><Spinner label=label("ticket.loading") /></Group> }
                .into_any(),
        ),
        Phase::Responded => Some(
            view! {
                <Notice names="ago-embed-form__response" tone="info" text=label("ticket.embedResponded")>
                    <Button names="sg-button" text=label("ticket.tryAgain") press=move || frame.restore_form() />
                </Notice>
            }
            .into_any(),
        ),
        Phase::TimedOut(key) => Some(
            view! {
                <Setback names="ago-ticket-form__error" text=label(key) again="ticket.tryAgain" retry />
            }
            .into_any(),
        ),
    }
    };
    let draw = Box::new(move |aside| {
        view! {
            {banner(place)}
            {optional_text("ago-ticket-form__intro", call.embed_description)}
            <Group names="ago-embed-form">
                {switch(Box::new(move || loads.get()), Box::new(move |_| frame.draw()))}
                {live(state)}
            </Group>
            <Group names="sg-form-actions">{aside}</Group>
        }
        .into_any()
    });
    // Once sent, the frame is only hidden: removing it would cut its request short.
    view! {
        <Pending place draw starts_collapsed needs_input=move || frame.phase.get() != Phase::Responded />
        <When is=move || place.read(is_sent)><Filed place /></When>
    }
    .into_any()
}

impl Frame {
    fn draw(self) -> AnyView {
        self.phase.set(Phase::Loading);
        self.wait("ticket.embedFailed");
        let Ok(channel) = MessageChannel::new() else {
            return ().into_any();
        };
        let (port, owner) = (channel.port1(), Owner::current().unwrap_or_default());
        let owner = owner.downgrade();
        let hear = move |event: Event| {
            let news = from_js(&event.unchecked_ref::<MessageEvent>().data(), "");
            if let (Ok(news), Some(owner)) = (news, owner.upgrade()) {
                owner.with(|| self.hear(&news));
            }
        };
        use_listener(&port, "message", Box::new(hear));
        port.start();
        self.port.set_value(Some(port.clone()));
        on_leave(Box::new(move || port.close()));

        // Only the first document gets the channel, whatever the frame navigates to later.
        let far_end = StoredValue::new_local(Some(channel.port2()));
        let introduce = move |event: Event| {
            let window = event_target::<HtmlIFrameElement>(&event).content_window();
            if let (Some(window), Some(port)) = (window, far_end.write_value().take()) {
                let (order, ports) = (to_js(&self.order()), Array::of1(&port));
                _ = window.post_message_with_transfer(&order, "*", &ports);
            }
        };
        view! {
            <iframe
                {..part("ago-embed-form__frame")}
                sandbox="allow-scripts allow-forms"
                src=chat().host.frame_url()
                title=label("ticket.embedTitle")
                style:height=move || format!("{}px", self.height.get())
                on:load=introduce
            />
        }
        .into_any()
    }

    fn order(self) -> Value {
        let (chat, call) = (chat(), self.place.call());
        let email = match chat.settings.ticket_email.as_str() {
            "" => chat.client.identity().email,
            given => given.into(),
        };
        let mut values = embed_prefill(&call.ticket.unwrap_or_default(), &email);
        values.append(&mut self.answers.get_value());
        object([
            ("html", call.embed_html.into()),
            ("title", label("ticket.embedTitle").into()),
            ("values", values.into()),
        ])
    }

    fn show_response(self) {
        let chat = chat();
        self.deadline.set_value(None);
        self.phase.set(Phase::Responded);
        let name = name_of(&chat, &self.place.call());
        chat.host.keep_entered(&name, RESPONDED_KEY, "true");
        chat.host.announce_text(&label("ticket.embedResponded"));
    }

    /// Replaces the receiver's response with the form, as the visitor had filled it in.
    fn restore_form(self) {
        chat().host.keep_focus();
        self.phase.set(Phase::Shown);
        if let Some(port) = self.port.get_value() {
            _ = port.post_message(&JsValue::NULL);
        }
    }

    fn wait(self, complaint: &'static str) {
        let give_up = move || self.phase.set(Phase::TimedOut(complaint));
        self.deadline
            .set_value(Some(Timeout::new(TIMEOUT_MS, give_up)));
    }

    /// The frame runs a third party's scripts, so all that it says is only a claim.
    fn hear(self, news: &Value) {
        let answers = embed_answers(&news["fields"]);
        if !answers.is_empty() {
            self.answers.set_value(answers);
        }
        match json::string(&news["type"]) {
            "resized" => self.height.set(news["height"].as_u64().unwrap_or_default()),
            "shown" => {
                self.deadline.set_value(None);
                self.phase.set(Phase::Shown);
            }
            _ if self.place.read(is_sent) => {}
            "submitting" => self.wait("ticket.embedSubmitTimeout"),
            "responded" => self.show_response(),
            "submitted" => self.conclude(),
            _ => {}
        }
    }

    fn conclude(self) {
        self.deadline.set_value(None);
        let (chat, call, answer) = (chat(), self.place.call(), self.place.answer);
        let answers = self.answers.get_value();
        let captured = (!answers.is_empty()).then(|| answers.clone());
        let data = object([
            ("success", true.into()),
            ("source", "embed".into()),
            ("thread_id", chat.conversation_id().into()),
            ("captured_form_data", captured.into()),
        ]);
        spawn_local(async move { conclude(&chat, answer, call, data, answers.into()).await });
    }
}
