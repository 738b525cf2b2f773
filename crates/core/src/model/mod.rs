//! What a chat is made of. Each type serializes as the AGO wire spells it, for client and server.

mod config;
mod conversation;
mod feedback;
mod message;
mod ticket;
mod tool_call;
mod tool_calls;

pub use config::*;
pub use conversation::*;
pub use feedback::*;
pub use message::*;
pub use ticket::*;
pub use tool_call::*;
pub use tool_calls::*;

/// A file on its way to a server.
pub type Upload = crate::Opaque;
