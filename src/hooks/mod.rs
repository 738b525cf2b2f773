//! One browser concern a file. Each cleans up with the component that uses it.

mod use_effect;
mod use_listener;
mod use_pages_in_view;
mod use_resize;
mod use_stick_to_bottom;

pub use use_effect::{own, use_distinct, use_effect};
pub use use_listener::use_listener;
pub use use_pages_in_view::use_pages_in_view;
pub use use_resize::use_resize;
pub use use_stick_to_bottom::use_stick_to_bottom;
