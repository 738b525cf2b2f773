//! The wasm half of a widget's handle.

use std::any::Any;

use js_sys::Promise;
use leptos::prelude::*;
use sago_core::json::lenient;
use sago_core::transcript::{FormNotice, SubmitState};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::File;

use super::client::Core;
use crate::components;
use crate::driver::from_js;
use crate::widget::{Chat, Host, Picked, Screen};

/// Freeing it removes the views.
#[wasm_bindgen]
pub struct Widget {
    chat: Chat,
    _views: Box<dyn Any>,
}

#[wasm_bindgen]
impl Widget {
    #[wasm_bindgen(constructor)]
    pub fn new(core: &Core, host: Host, settings: &JsValue) -> Result<Self, JsValue> {
        let chat = Chat::new(core.client(), host, lenient(&from_js(settings, "options")?));
        Ok(Self {
            _views: components::mount(chat.clone()),
            chat,
        })
    }

    pub fn start(&self) {
        self.chat.start();
    }

    pub fn typed(&self) {
        self.chat.typed.notify();
    }

    pub fn submit(&self) {
        self.chat.submit();
    }

    pub fn send(&self, text: String, files: Vec<File>) -> Promise {
        let chat = self.chat.clone();
        let files = files.into_iter().map(Picked::from).collect();
        promise(Box::pin(async move { chat.send(text, files).await }))
    }

    /// Removes the files from the composer, and returns them.
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files(&self) -> Vec<File> {
        self.chat.files.take().into_iter().map(File::from).collect()
    }

    #[wasm_bindgen(js_name = addFiles)]
    pub fn add_files(&self, files: Vec<File>) {
        self.chat.files.add(files);
    }

    pub fn stop(&self) -> Promise {
        promise(Box::pin(self.chat.stop()))
    }

    #[wasm_bindgen(js_name = newConversation)]
    pub fn new_conversation(&self) {
        self.chat.new_conversation();
    }

    pub fn open(&self, id: String) -> Promise {
        let chat = self.chat.clone();
        promise(Box::pin(async move { chat.open(&id).await }))
    }

    #[wasm_bindgen(js_name = refreshThreads)]
    pub fn refresh_threads(&self) -> Promise {
        let chat = self.chat.clone();
        promise(Box::pin(async move { chat.refresh_threads().await }))
    }

    pub fn screen(&self) -> String {
        self.chat.screen.get_untracked().name().into()
    }

    pub fn show(&self, name: &str) {
        if let Some(screen) = Screen::ALL.into_iter().find(|screen| screen.name() == name) {
            self.chat.show(screen);
        }
    }

    #[wasm_bindgen(js_name = hearTab)]
    pub fn hear_tab(&self, thread: &str, news: &str) {
        self.chat.hear_tab(thread, news);
    }

    #[wasm_bindgen(js_name = formsInstalled)]
    pub fn forms_installed(&self) {
        self.chat.forms_installed();
    }

    #[wasm_bindgen(js_name = addNotice)]
    pub fn add_notice(&self, form_name: String, state: &str, text: String) {
        let state = SubmitState::parse(state);
        self.chat.add_notice(FormNotice {
            form_name,
            state,
            text,
        });
    }

    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&self) {
        self.chat.catch_up();
    }

    /// The page is about to go.
    pub fn remember(&self) {
        self.chat.remember(true);
    }

    pub fn close(&self) {
        self.chat.close();
    }
}

/// Runs `work` up to its first wait at once, so that calls on the handle take effect in order.
fn promise(mut work: std::pin::Pin<Box<dyn Future<Output = ()>>>) -> Promise {
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    let is_done = work.as_mut().poll(&mut context).is_ready();
    future_to_promise(async move {
        if !is_done {
            work.await;
        }
        Ok(JsValue::UNDEFINED)
    })
}
