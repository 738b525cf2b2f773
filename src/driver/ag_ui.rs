//! The page's side of the AG-UI wire: storage and errands. See `js/client/ag-ui/host.ts`.

use js_sys::{Array, Date, Promise};
use sago_core::client::RequestId;
use sago_core::error::{Class, Error};
use sago_core::json::{self, string};
use sago_core::wire::Errand;
use sago_core::wire::ag_ui::Platform;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::host::{Host, WeakRef};
use super::{Client, random_uuid, to_js};

#[wasm_bindgen]
extern "C" {
    /// None of its methods throws.
    type AgUiHost;

    #[wasm_bindgen(method, getter, js_name = agUi)]
    fn ag_ui(this: &Host) -> AgUiHost;

    #[wasm_bindgen(method, js_name = hasStorage)]
    fn has_storage(this: &AgUiHost) -> bool;

    #[wasm_bindgen(method)]
    fn read(this: &AgUiHost, key: &str) -> Option<String>;

    #[wasm_bindgen(method)]
    fn revision(this: &AgUiHost, key: &str) -> Option<u32>;

    #[wasm_bindgen(method)]
    fn size(this: &AgUiHost, key: &str) -> usize;

    #[wasm_bindgen(method)]
    fn write(this: &AgUiHost, key: &str, text: &str) -> bool;

    #[wasm_bindgen(method)]
    fn remove(this: &AgUiHost, key: &str);

    #[wasm_bindgen(method, js_name = removeConversations)]
    fn remove_conversations(this: &AgUiHost, scopes: JsValue, is_inverted: bool);

    #[wasm_bindgen(method, js_name = reportFull)]
    fn report_full(this: &AgUiHost);

    #[wasm_bindgen(method, js_name = watchUnload)]
    fn watch_unload(this: &AgUiHost, on: bool);

    /// Promises the JSON text of `{value}` or `{error}`.
    #[wasm_bindgen(method)]
    fn errand(this: &AgUiHost, name: &str, argument: JsValue, files: Array) -> Promise;
}

/// Holds the host weakly, as the client does. Whoever calls the wire holds it strongly.
pub(super) struct Page {
    host: WeakRef,
}

impl Page {
    pub fn new(host: &Host) -> Self {
        Self {
            host: WeakRef::new(host),
        }
    }

    fn host(&self) -> AgUiHost {
        self.host.host().ag_ui()
    }
}

impl Platform for Page {
    fn new_id(&self) -> String {
        random_uuid()
    }

    fn now(&self) -> f64 {
        Date::now()
    }

    fn parse_date(&self, date: &str) -> f64 {
        Date::parse(date)
    }

    fn has_storage(&self) -> bool {
        self.host().has_storage()
    }

    fn read(&self, key: &str) -> Option<String> {
        self.host().read(key)
    }

    fn revision(&self, key: &str) -> Option<u32> {
        self.host().revision(key)
    }

    fn size(&self, key: &str) -> usize {
        self.host().size(key)
    }

    fn write(&self, key: &str, text: &str) -> bool {
        self.host().write(key, text)
    }

    fn remove(&self, key: &str) {
        self.host().remove(key);
    }

    fn report_full(&self) {
        self.host().report_full();
    }

    fn watch_unload(&self, on: bool) {
        self.host().watch_unload(on);
    }
}

/// How a list of storage scopes selects conversations.
#[derive(PartialEq, Eq)]
pub enum Scopes {
    Only,
    Except,
}

impl Client {
    /// Removes stored conversations. It works on a page that has not loaded the AG-UI part.
    pub fn remove_conversations(&self, selection: Scopes, scopes: &[String]) {
        self.host
            .ag_ui()
            .remove_conversations(to_js(&scopes), selection == Scopes::Except);
    }

    /// The same for the present visitor's scopes.
    pub fn remove_conversations_by_visitor(&self, selection: Scopes) {
        let scopes = self.core().config().get_storage_scopes();
        self.remove_conversations(selection, &scopes);
    }

    /// Whether a rating has anywhere to go.
    pub fn takes_feedback(&self) -> bool {
        self.core().config().ag_ui.takes_feedback()
    }

    pub(super) fn run_errand(&self, id: RequestId, errand: Errand) {
        let files = Array::new();
        for file in errand
            .files
            .iter()
            .filter_map(|file| file.get::<web_sys::File>())
        {
            files.push(file);
        }
        let report = self
            .host
            .ag_ui()
            .errand(errand.name, to_js(&errand.argument), files);
        self.after(
            report,
            Box::new(move |client, report| {
                let report = report.ok().and_then(|text| json::parse(&text.as_string()?));
                client
                    .core()
                    .handle_errand(id, outcome(report.unwrap_or_default()));
            }),
        );
    }
}

fn outcome(mut report: Value) -> Result<Value, Error> {
    let Some(failure) = report.get("error") else {
        return Ok(report["value"].take());
    };
    let mut error = Error::new(
        Class::Usage,
        string(&failure["code"]),
        string(&failure["message"]),
    );
    error.status = failure["status"].as_u64().map(|status| status as u16);
    if error.status.is_some() {
        error.class = Class::Api;
    }
    Err(error)
}
