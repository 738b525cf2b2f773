//! Requests, through `fetch`.

use std::cell::RefCell;

use js_sys::{Array, ArrayBuffer, Promise, Uint8Array};
use sago_core::Opaque;
use sago_core::client::RequestId;
use sago_core::model::Upload;
use sago_core::wire::{Body, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortController, AbortSignal, FormData, ReadableStreamDefaultReader, ReadableStreamReadResult,
    RequestInit, Response,
};

use super::Client;

#[wasm_bindgen]
extern "C" {
    /// A page's replacement for `fetch` may return any value.
    #[wasm_bindgen(catch, variadic, js_name = fetch)]
    fn global_fetch(arguments: &JsValue) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(raw_module = "../../js/globals.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = createFetchArguments)]
    fn create_fetch_arguments(url: &str, init: &RequestInit) -> Result<Array, JsValue>;
}

struct Transfer {
    id: RequestId,
    controller: AbortController,
    reader: Option<ReadableStreamDefaultReader>,
}

/// The requests in flight.
#[derive(Default)]
pub(super) struct Transfers(RefCell<Vec<Transfer>>);

impl Transfers {
    pub fn abort(&self, id: RequestId) {
        if let Some(transfer) = self.take(id) {
            // A stand-in for `fetch` may not heed the signal.
            if let Some(reader) = &transfer.reader {
                cancel(reader);
            }
            transfer.controller.abort();
        }
    }

    fn take(&self, id: RequestId) -> Option<Transfer> {
        let mut transfers = self.0.borrow_mut();
        let index = transfers.iter().position(|transfer| transfer.id == id)?;
        Some(transfers.swap_remove(index))
    }

    fn attach(&self, id: RequestId, reader: &ReadableStreamDefaultReader) {
        let mut transfers = self.0.borrow_mut();
        match transfers.iter_mut().find(|transfer| transfer.id == id) {
            Some(transfer) => transfer.reader = Some(reader.clone()),
            None => {
                drop(transfers);
                cancel(reader);
            }
        }
    }
}

fn cancel(reader: &ReadableStreamDefaultReader) {
    // Awaited only so that a stream that has already failed is not an unhandled rejection.
    let cancelled = JsFuture::from(reader.cancel());
    spawn_local(async move { drop(cancelled.await) });
}

impl Client {
    pub(super) fn fetch(&self, id: RequestId, request: Request) {
        let controller = AbortController::new().unwrap_throw();
        // Built and sent now, so that requests leave in the order asked.
        let sent = build_arguments(request, &controller.signal())
            .and_then(|arguments| Ok((global_fetch(&arguments)?, arguments)));
        let transfer = Transfer {
            id,
            controller,
            reader: None,
        };
        self.shared.transfers.0.borrow_mut().push(transfer);
        let client = self.clone();
        spawn_local(async move {
            let result = match &sent {
                // Node stops following the signal of a `Request` that was collected.
                Ok((response, _kept_alive)) => client.receive(id, response).await,
                Err(cause) => Err(cause.clone()),
            };
            client.shared.transfers.take(id);
            match result {
                Ok(()) => client.core().handle_end(id),
                Err(cause) => client.core().handle_failure(id, Some(Opaque::new(cause))),
            }
            client.drain();
        });
    }

    async fn receive(&self, id: RequestId, response: &JsValue) -> Result<(), JsValue> {
        let response = JsFuture::from(Promise::resolve(response)).await?;
        let response: Response = response
            .dyn_into()
            .map_err(|_| type_error("`fetch` must give a Response"))?;
        let (status, body) = (response.status(), response.body());
        let reader = body
            .as_ref()
            .map(ReadableStreamDefaultReader::new)
            .transpose()?;
        self.core().handle_head(id, status, reader.is_some());
        let Some(reader) = reader else {
            return Ok(());
        };
        self.shared.transfers.attach(id, &reader);
        loop {
            self.drain();
            let read: ReadableStreamReadResult =
                JsFuture::from(reader.read()).await?.unchecked_into();
            if read.get_done() == Some(true) {
                return Ok(());
            }
            let chunk = read.get_value();
            if !ArrayBuffer::is_view(&chunk) {
                return Err(type_error("a Response's body must give bytes"));
            }
            let bytes = chunk.unchecked_into::<Uint8Array>().to_vec();
            self.core().handle_bytes(id, &bytes);
        }
    }
}

/// Returns the arguments for `fetch`.
fn build_arguments(request: Request, signal: &AbortSignal) -> Result<Array, JsValue> {
    let headers = request.headers.iter();
    let headers: Array = headers
        .map(|(name, value)| Array::of2(&name.into(), &value.into()))
        .collect();
    let init = RequestInit::new();
    init.set_method(if request.body == Body::None {
        "GET"
    } else {
        "POST"
    });
    init.set_headers(&headers);
    init.set_signal(Some(signal));
    init.set_body(&match request.body {
        Body::None | Body::Empty => JsValue::NULL,
        // As a string, the body would be decoded only to be encoded again.
        Body::Json(text) => Uint8Array::from(text.as_bytes()).into(),
        Body::Multipart(parts, files) => form_data(&parts, &files)?.into(),
    });
    create_fetch_arguments(&request.url, &init)
}

fn form_data(parts: &[(String, String)], files: &[Upload]) -> Result<FormData, JsValue> {
    let form = FormData::new()?;
    for (name, value) in parts {
        form.append_with_str(name, value)?;
    }
    for file in files.iter().filter_map(Upload::get::<web_sys::File>) {
        form.append_with_blob("files", file)?;
    }
    Ok(form)
}

fn type_error(message: &str) -> JsValue {
    js_sys::TypeError::new(message).into()
}
