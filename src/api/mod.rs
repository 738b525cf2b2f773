//! What the TypeScript in `js/` calls. It is not the public API, and may change freely.

mod ag_ui;
pub mod client;
mod extras;
mod forms;
mod functions;
mod helpers;
mod requests;
mod tickets;
mod widget;
