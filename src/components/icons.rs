//! Outlines on a 24 by 24 grid, for [`Icon`](super::controls::Icon).

pub const ARROW_DOWN: &str = "M12 5v14M6 13l6 6 6-6";
pub const ARROW_UP: &str = "M12 19V5M6 11l6-6 6 6";
pub const BACK: &str = "m15 5-7 7 7 7";
pub const CHATS: &str =
    "M7 5h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-5l-4 3v-3H7a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3z";
pub const CLIP: &str = "m19 11-7 7a4.5 4.5 0 0 1-6.5-6.5l7.5-7.5a3 3 0 0 1 4.3 4.3L10 15.6a1.5 1.5 0 0 1-2.1-2.1L14.5 7";
pub const CLOSE: &str = "M6 6l12 12M18 6 6 18";
pub const FILE: &str = "M13 3H8a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h8a2 2 0 0 0 2-2V8zv5h5";
pub const HOME: &str = "M4 10.5 12 4l8 6.5V19a1 1 0 0 1-1 1h-4v-6H9v6H5a1 1 0 0 1-1-1z";
pub const PLUS: &str = "M12 5v14M5 12h14";
pub const STOP: &str = "M8 8h8v8H8z";
pub const ARC: &str = "M12 5a7 7 0 1 1-7 7";
pub const CHECK: &str = "m5 12.5 4.5 4.5L19 7.5";
pub const COPY: &str = "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1";
pub const DOT: &str = "M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z";
pub const FORWARD: &str = "m9 5 7 7-7 7";
pub const OUT: &str = "M7 17 17 7M9 7h8v8";
pub const THUMB: &str =
    "M8 10H4v10h4zl3-7a3 3 0 0 1 3 3v4h4.5a2 2 0 0 1 2 2.4l-1.3 6a2 2 0 0 1-2 1.6H8";
