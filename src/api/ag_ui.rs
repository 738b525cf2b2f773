//! The methods of `AgoClient` that only AG-UI has.

use wasm_bindgen::prelude::*;

use super::client::Core;
use crate::driver::{from_js, js_error, to_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = sharedState)]
    pub fn shared_state(&self, conversation_id: &str) -> Result<JsValue, JsValue> {
        let client = self.client();
        let state = client
            .ag_ui()
            .map_err(js_error)?
            .state(conversation_id, client.core().config());
        Ok(to_js(&state.map_err(js_error)?))
    }

    /// Gives the id of the thread whose state was set, or `""`.
    #[wasm_bindgen(js_name = setSharedState)]
    pub fn set_shared_state(
        &self,
        state: &JsValue,
        conversation_id: &str,
    ) -> Result<String, JsValue> {
        let (client, state) = (self.client(), from_js(state, "state")?);
        let thread = client.ag_ui().map_err(js_error)?.set_state(
            state,
            conversation_id,
            client.core().config(),
        );
        thread.map_err(js_error)
    }

    #[wasm_bindgen(js_name = saveUnfinished)]
    pub fn save_unfinished(&self) {
        if let Ok(part) = self.client().ag_ui() {
            part.save_unfinished();
        }
    }
}
