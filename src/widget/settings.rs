use serde::Deserialize;

use super::Screen;

/// The options that views need, with their defaults applied by js/widget/settings.ts.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub is_bubble: bool,
    pub conversation_id: String,
    pub load_threads: bool,
    /// A thread from the list that is younger than this opens by itself.
    pub resumes_listed_within_ms: f64,
    pub allow_files: bool,
    pub allow_stop: bool,
    pub allow_html: bool,
    pub image_origins: Vec<String>,
    pub show_agent_name: bool,
    pub hide_footer: bool,
    pub home_title: String,
    pub subtitle: String,
    pub starters: Vec<Starter>,
    pub welcome: String,
    /// Milliseconds a word, if the welcome is typed out.
    pub welcome_pace: Option<u64>,
    pub welcome_replies: Vec<String>,
    pub follow_ups_disabled: bool,
    pub ticket_email: String,
    pub feedback: bool,
    pub asks_why: bool,
    /// The tools whose calls the page draws.
    pub custom_tools: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Starter {
    pub label: String,
    pub message: String,
}

impl Settings {
    pub(super) fn first_screen(&self) -> Screen {
        match self.is_bubble {
            true => Screen::Home,
            false => Screen::Chat,
        }
    }
}
