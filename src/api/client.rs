//! The wasm half of `AgoClient`: its config, turns and activity.

use std::rc::Rc;

use js_sys::{Date, Promise};
use sago_core::client::{Outgoing, PromiseId, Reply};
use sago_core::config::{Config, FunctionsMode};
use sago_core::context::Actor;
use sago_core::error::Error;
use sago_core::json::{self, lenient, object};
use sago_core::model::{Conversation, Upload};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::driver::{Client, Host, IdleClient, from_js, js_error, to_js};

/// Turns a server's JSON into what the caller is promised.
pub(super) type Read = fn(&Client, Value) -> Result<JsValue, Error>;
type ReadWithState = Rc<dyn Fn(&Client, Value) -> Result<JsValue, Error>>;

#[wasm_bindgen]
pub struct Core(IdleClient);

impl Core {
    pub fn client(&self) -> Client {
        self.0.wake()
    }

    pub(super) fn promise(&self, promise: PromiseId, read: Read) -> Promise {
        self.promise_with(promise, Rc::new(read))
    }

    pub(super) fn promise_with(&self, promise: PromiseId, read: ReadWithState) -> Promise {
        let client = self.client();
        Promise::new(&mut |resolve, reject| {
            let (reader, read) = (client.clone(), read.clone());
            let settle = move |result: Result<Reply, Error>| {
                let value = result.and_then(|reply| match reply {
                    Reply::Answer(answer) => Ok(to_js(&*answer)),
                    Reply::Json(body) => read(&reader, body),
                    Reply::Nothing => Ok(JsValue::NULL),
                });
                drop(match value {
                    Ok(value) => resolve.call1(&JsValue::UNDEFINED, &value),
                    Err(error) => reject.call1(&JsValue::UNDEFINED, &js_error(error)),
                });
            };
            client.then(promise, Box::new(settle));
        })
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue, host: &Host) -> Result<Self, JsValue> {
        let options = json::into_object(from_js(options, "config")?);
        Ok(Self(IdleClient::new(
            Config::new(&options).map_err(js_error)?,
            host,
        )))
    }

    #[wasm_bindgen(js_name = checkStoredIds)]
    pub fn check_stored_ids(&self) {
        self.client().check_stored_ids();
    }

    /// Calls `on_accepted` before any event that the change causes.
    pub fn configure(
        &self,
        options: &JsValue,
        on_accepted: &js_sys::Function,
    ) -> Result<(), JsValue> {
        let options = json::into_object(from_js(options, "config")?);
        let client = self.client();
        let result = client.core().configure(&options);
        result.map_err(js_error)?;
        on_accepted.call0(&JsValue::UNDEFINED)?;
        client.drain();
        Ok(())
    }

    pub fn identity(&self) -> JsValue {
        let identity = self.client().identity();
        to_js(&object([
            ("email", identity.email.into()),
            ("hasJwt", (!identity.jwt.is_empty()).into()),
        ]))
    }

    pub fn destroy(&self) {
        let client = self.client();
        client.core().destroy();
        client.drain();
        self.save_unfinished();
    }

    #[wasm_bindgen(js_name = reportFrames)]
    pub fn report_frames(&self, wanted: bool) {
        self.client().core().report_frames(wanted);
    }

    #[wasm_bindgen(js_name = isGenerating)]
    pub fn is_generating(&self) -> bool {
        self.client().core().is_generating()
    }

    /// Tells `on_turn` the turn's number before any of its events.
    pub fn send(
        &self,
        content: String,
        options: &JsValue,
        files: Vec<JsValue>,
        on_turn: &js_sys::Function,
    ) -> Result<Promise, JsValue> {
        let options = from_js(options, "options")?;
        let mode = options
            .get("clientFunctionsMode")
            .filter(|mode| !mode.is_null());
        let (turn, promise) = self.client().start_send(Outgoing {
            content,
            conversation_id: lenient(&options["conversationId"]),
            agent_id: lenient(&options["agentId"]),
            files: uploads(files),
            hidden: options["hidden"] == true,
            functions_mode: mode
                .map(FunctionsMode::parse)
                .transpose()
                .map_err(js_error)?,
            idempotency_key: lenient(&options["idempotencyKey"]),
        });
        on_turn.call1(&JsValue::UNDEFINED, &turn.0.into())?;
        Ok(self.promise(promise, unchanged))
    }

    #[wasm_bindgen(js_name = continueMessage)]
    pub fn continue_message(&self, message_id: &str) -> Promise {
        self.promise(self.client().start_continue(message_id), unchanged)
    }

    #[wasm_bindgen(js_name = resumePending)]
    pub fn resume_pending(&self, conversation: &JsValue) -> Result<Option<Promise>, JsValue> {
        let conversation = Conversation::read(&from_js(conversation, "conversation")?);
        let started = self.client().start_resume_pending(&conversation);
        Ok(started.map(|(_, promise)| self.promise(promise, unchanged)))
    }

    pub fn stop(&self) -> Promise {
        let promise = self.client().core().stop(None);
        self.promise(promise, unchanged)
    }

    #[wasm_bindgen(js_name = decideFunction)]
    pub fn decide_function(&self, invocation_id: &str, approved: bool) -> Promise {
        let promise = self.client().core().decide_call(invocation_id, approved);
        self.promise(promise, unchanged)
    }

    #[wasm_bindgen(js_name = recordActivity)]
    pub fn record_activity(
        &self,
        name: &str,
        summary: &str,
        data: &JsValue,
    ) -> Result<JsValue, JsValue> {
        let (data, now) = (from_js(data, "data")?, Date::now());
        let entry =
            self.client()
                .core()
                .memory
                .activity
                .record(now, Actor::User, name, summary, data);
        Ok(to_js(&entry))
    }

    /// The `activity:recent` context entry, or null.
    #[wasm_bindgen(js_name = activityEntry)]
    pub fn activity_entry(&self) -> JsValue {
        let entry = self.client().core().memory.activity.entry();
        to_js(&entry.unwrap_or_default())
    }

    #[wasm_bindgen(js_name = clearActivity)]
    pub fn clear_activity(&self) {
        self.client().core().memory.activity.clear();
    }
}

pub(super) fn unchanged(_: &Client, body: Value) -> Result<JsValue, Error> {
    Ok(to_js(&body))
}

pub(super) fn uploads(files: Vec<JsValue>) -> Vec<Upload> {
    let upload = |file: JsValue| Upload::new(file.unchecked_into::<web_sys::File>());
    files.into_iter().map(upload).collect()
}
