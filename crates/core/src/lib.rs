//! The Sago chat client with no I/O: it has no socket, reads no clock and calls no host code.
//!
//! Data goes one way: bytes → a [`wire`]'s decoder → the turn machine in [`client`] → [`event`]s.

pub mod attachment;
pub mod client;
pub mod config;
pub mod context;
pub mod error;
pub mod event;
pub mod form;
pub mod functions;
pub mod identity;
pub mod json;
pub mod model;
pub mod schema;
pub mod session;
pub mod ticket;
pub mod transcript;
pub mod wire;

mod hash;
mod opaque;
mod url;

pub use opaque::Opaque;
