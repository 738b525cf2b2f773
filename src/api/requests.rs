//! The requests of `AgoClient` that are not part of a turn.

use std::rc::Rc;

use js_sys::Promise;
use sago_core::error::Error;
use sago_core::json::lenient;
use sago_core::model::{Conversation, ConversationPage, Feedback, Rating};
use sago_core::wire::Operation;
use wasm_bindgen::prelude::*;

use super::client::{Core, Read, unchanged};
use crate::driver::{Client, from_js, js_error, to_js};

impl Core {
    pub(super) fn request(&self, operation: Operation, read: Read) -> Promise {
        let promise = self.client().core().request(operation);
        self.promise(promise, read)
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = stopMessage)]
    pub fn stop_message(&self, id: String) -> Promise {
        self.request(Operation::Stop(id), unchanged)
    }

    pub fn conversations(&self, page: Option<u32>, page_size: Option<u32>) -> Promise {
        self.request(Operation::Conversations { page, page_size }, |_, body| {
            Ok(to_js(&lenient::<ConversationPage>(&body)))
        })
    }

    pub fn conversation(&self, id: String) -> Promise {
        let visitor = self.client().visitor();
        let promise = self.client().core().request(Operation::Conversation(id));
        let read = move |client: &Client, body| {
            let conversation = Conversation::read(&body).into();
            // After a sign-out it would fill the next visitor's forms.
            if client.visitor() == visitor {
                client.announce_loaded(&conversation, false);
            }
            Ok(to_js(&*conversation))
        };
        self.promise_with(promise, Rc::new(read))
    }

    /// Loads the thread without announcing it, which would reset the forms being filled.
    #[wasm_bindgen(js_name = lastRatableAnswer)]
    pub fn last_ratable_answer(&self, conversation_id: String) -> Promise {
        self.request(Operation::Conversation(conversation_id), |_, body| {
            Ok(Conversation::read(&body)
                .last_ratable_answer()?
                .id
                .as_str()
                .into())
        })
    }

    #[wasm_bindgen(js_name = submitToolCall)]
    pub fn submit_tool_call(&self, id: String, form_data: &JsValue) -> Result<Promise, JsValue> {
        let form_data = from_js(form_data, "formData")?;
        Ok(self.request(Operation::SubmitToolCall(id, form_data), unchanged))
    }

    #[wasm_bindgen(js_name = decideToolCall)]
    pub fn decide_tool_call(&self, id: String, confirmed: bool) -> Promise {
        self.request(Operation::DecideToolCall(id, confirmed), unchanged)
    }

    #[wasm_bindgen(js_name = submitFeedback)]
    pub fn submit_feedback(
        &self,
        message_id: String,
        rating: &JsValue,
        details: &JsValue,
    ) -> Result<Promise, JsValue> {
        let rating = match rating.as_string().as_deref() {
            Some("positive") => Rating::Positive,
            Some("negative") => Rating::Negative,
            _ => {
                return Err(js_error(Error::argument(
                    "rating",
                    r#""positive" or "negative""#,
                )));
            }
        };
        let details = from_js(details, "details")?;
        let (reasons, comment): (Vec<String>, String) =
            (lenient(&details["reasons"]), lenient(&details["comment"]));
        let feedback = Feedback::new(rating, &reasons, &comment);
        Ok(self.request(Operation::Feedback(message_id, feedback), unchanged))
    }

    pub fn form(&self, name: String) -> Promise {
        self.request(Operation::Form(name), unchanged)
    }

    #[wasm_bindgen(js_name = submitForm)]
    pub fn submit_form(
        &self,
        name: String,
        values: &JsValue,
        idempotency_key: String,
    ) -> Result<Promise, JsValue> {
        let values = from_js(values, "values")?;
        Ok(self.request(
            Operation::SubmitForm {
                name,
                values,
                idempotency_key,
            },
            unchanged,
        ))
    }
}
