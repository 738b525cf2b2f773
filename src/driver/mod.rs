//! Does the I/O that `sago_core::client::Client` asks for: requests, timers and calls into the page.

mod actions;
mod ag_ui;
mod anonymous_id;
mod claims;
mod client;
mod events;
mod host;
mod http;
mod random;
mod urls;
mod values;
mod wires;

pub use ag_ui::Scopes;
pub use client::{Client, IdleClient, Subscription};
pub use host::Host;
pub use random::random_uuid;
pub use urls::{safe_attachment_url, web_url};
pub use values::{from_js, js_error, to_js};
