//! Code that few visitors need, in wasm files of its own. `scripts/wasm.mjs` does the cutting.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use sago_core::error::Error;

/// Defines a module that hands out one `Copy` value, usually a function. Whatever is reachable only
/// through that value is downloaded by the first `load()`. Debug builds keep it all in one file.
///
/// ```ignore
/// lazy!(mod tickets: fn(ToolCall) -> AnyView = ticket_form);
///
/// let view = tickets::load().await?(call);
/// ```
///
/// A part that `sago-chat` embeds also names a function that loads it synchronously, as in
/// `lazy!(mod part: Type = value, load_embedded)`. List it in `EMBEDDED_PARTS` of `scripts/wasm.mjs`.
macro_rules! lazy {
    ($visibility:vis mod $part:ident: $type:ty = $value:expr $(, $load_embedded:ident)?) => {
        $visibility mod $part {
            use super::*;

            thread_local!(static LOADED: std::cell::Cell<Option<$type>> = const { std::cell::Cell::new(None) });

            #[cfg(not(debug_assertions))]
            #[wasm_split_helpers::wasm_split($part, fallible)]
            fn $part() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
                Ok($value)
            }

            #[cfg(debug_assertions)]
            async fn $part() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
                Ok($value)
            }

            /// A failed download is forgotten, so the next call tries again.
            pub async fn load() -> Result<$type, sago_core::error::Error> {
                if LOADED.get().is_none()
                    && let Ok(value) = $part().await
                {
                    LOADED.set(Some(value));
                }
                loaded()
            }

            $(
                /// Call it inside `withEmbeddedParts` of js/wasm.ts.
                pub fn $load_embedded() -> Result<$type, sago_core::error::Error> {
                    // A second entry point, so that it does not wait for a `load()` that is in progress.
                    #[cfg(not(debug_assertions))]
                    #[wasm_split_helpers::wasm_split($part, fallible)]
                    fn get_embedded_value() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
                        Ok($value)
                    }

                    #[cfg(debug_assertions)]
                    use $part as get_embedded_value;

                    LOADED.set($crate::lazy::poll_embedded(get_embedded_value()).and_then(Result::ok));
                    loaded()
                }
            )?

            /// Fails unless a `load()` has succeeded.
            pub fn loaded() -> Result<$type, sago_core::error::Error> {
                LOADED.get().ok_or_else($crate::lazy::not_loaded)
            }
        }
    };
}

pub(crate) use lazy;

/// The first poll of `load` requests the part, which is answered at once, and the second reads the result.
pub fn poll_embedded<Output>(load: impl Future<Output = Output>) -> Option<Output> {
    let (mut load, mut context) = (pin!(load), Context::from_waker(Waker::noop()));
    (0..2).find_map(|_| match load.as_mut().poll(&mut context) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

pub fn not_loaded() -> Error {
    Error::network("A part of the chat could not be loaded. Check your connection and try again.")
}
