//! The client, driven by hand: no socket, no sleep.

mod any_order;
mod any_split;
mod driver;
mod stories;
mod two_tabs;
