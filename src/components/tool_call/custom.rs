//! A call that the page draws, through `renderToolCall`.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::list::{Place, built_in};
use crate::components::controls::built;
use crate::components::flow::{When, on_leave};
use crate::driver::{from_js, js_error, to_js};
use crate::hooks::use_effect;
use crate::widget::{Reply, chat};

#[component]
pub(super) fn CustomCall(place: Place) -> impl IntoView {
    let is_declined = RwSignal::new(false);
    let fill = built(move |slot| {
        let slot = slot.clone();
        let (host, filled) = (chat().host.clone(), slot.clone());
        on_leave(Box::new(move || host.empty_slot(&filled)));
        use_effect(Box::new(move || {
            let (chat, call) = (chat(), place.call());
            let (host, shown) = (chat.host.clone(), to_js(&call));
            // `true` and `false` are decisions. Anything else is a form's data.
            let reply = Closure::<dyn Fn(JsValue) -> Promise>::new(move |given: JsValue| {
                let (chat, id) = (chat.clone(), call.id.clone());
                future_to_promise(async move {
                    let reply = match given.as_bool() {
                        Some(yes) => Reply::Decision(yes),
                        None => Reply::Form(from_js(&given, "formData")?),
                    };
                    let outcome = chat.reply(&id, reply).await;
                    outcome.map(|()| JsValue::UNDEFINED).map_err(js_error)
                })
            });
            let is_filled = untrack(|| host.fill_slot(&slot, shown, reply.into_js_value()));
            is_declined.set(!is_filled);
        }));
    });
    view! {
        {leptos::html::slot().node_ref(fill)}
        <When is=move || is_declined.get()>{built_in(place)}</When>
    }
}
