//! Picks the wire for each operation. AG-UI is a lazy part, which other pages never download.

use std::cell::OnceCell;
use std::rc::Rc;

use sago_core::config::Config;
use sago_core::error::Error;
use sago_core::wire::ag_ui::{AgUi, SharedState};
use sago_core::wire::ago::Ago;
use sago_core::wire::{Action, Errand, Operation, Wire};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::ag_ui::Page;
use super::host::{Host, WeakRef};
use super::js_error;
use crate::lazy::lazy;

lazy!(mod ag_ui: fn(&Host) -> Box<dyn AgUiPart> = |host| Box::new(AgUi::new(Box::new(Page::new(host)))), load_embedded);

#[wasm_bindgen(js_name = loadAgUi)]
pub async fn load_ag_ui() -> Result<(), JsValue> {
    ag_ui::load().await.map(drop).map_err(js_error)
}

#[wasm_bindgen(js_name = loadEmbeddedAgUi)]
pub fn load_embedded_ag_ui() -> Result<(), JsValue> {
    ag_ui::load_embedded().map(drop).map_err(js_error)
}

/// [`AgUi`], as the main wasm may call it.
pub(crate) trait AgUiPart {
    fn plan(&self, operation: Operation, config: &Config) -> Action;
    fn forget(&self);
    fn state(&self, conversation_id: &str, config: &Config) -> Result<SharedState, Error>;
    fn set_state(
        &self,
        state: Value,
        conversation_id: &str,
        config: &Config,
    ) -> Result<String, Error>;
    fn save_unfinished(&self);
}

impl AgUiPart for AgUi {
    fn plan(&self, operation: Operation, config: &Config) -> Action {
        Wire::plan(&mut self.clone(), operation, config)
    }

    fn forget(&self) {
        Wire::forget(&mut self.clone());
    }

    fn state(&self, conversation_id: &str, config: &Config) -> Result<SharedState, Error> {
        AgUi::state(self, conversation_id, config)
    }

    fn set_state(
        &self,
        state: Value,
        conversation_id: &str,
        config: &Config,
    ) -> Result<String, Error> {
        AgUi::set_state(self, state, conversation_id, config)
    }

    fn save_unfinished(&self) {
        AgUi::save_unfinished(self);
    }
}

#[derive(Clone)]
pub(crate) struct Wires(Rc<(WeakRef, OnceCell<Box<dyn AgUiPart>>)>);

impl Wires {
    pub(super) fn new(host: &Host) -> Self {
        Self(Rc::new((WeakRef::new(host), OnceCell::new())))
    }

    pub fn ag_ui(&self) -> Result<&dyn AgUiPart, Error> {
        let ((host, part), make) = (&*self.0, ag_ui::loaded()?);
        Ok(&**part.get_or_init(|| make(&host.host())))
    }
}

impl Wire for Wires {
    fn plan(&mut self, operation: Operation, config: &Config) -> Action {
        if !config.ag_ui.is_on() {
            return Ago.plan(operation, config);
        }
        if let Ok(part) = self.ag_ui() {
            return part.plan(operation, config);
        }
        // A widget's client got its `agUiUrl` after it had started.
        let mut wires = self.clone();
        let load = Errand::new("load", Value::Null, Vec::new());
        Action::Errand(
            load,
            Box::new(move |_, config| wires.plan(operation, config)),
        )
    }

    fn forget(&mut self) {
        if let Some(part) = self.0.1.get() {
            part.forget();
        }
    }
}
