//! The AGO HTTP wire.

mod bodies;
mod decoder;
mod endpoints;
mod frame;

pub use bodies::*;
pub use endpoints::Ago;
pub use frame::*;

/// The path under which all endpoints live, but for confirming and rejecting a tool call.
pub const API_ROOT: &str = "/api/sdk/v1";

pub const ANON_ID_HEADER: &str = "X-User-Anon-Id";
pub const EMAIL_HEADER: &str = "X-User-Email";
pub const PERMISSION_HEADER: &str = "X-Widget-Permission";
