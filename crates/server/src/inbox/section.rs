use maud::{Html, html};

/// A part of the inbox, with its entry in the sidebar.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Tickets,
    Conversations,
    Feedback,
    Forms,
}

pub struct SectionInfo {
    pub name: &'static str,
    pub when_empty: &'static str,
    icon: &'static str,
}

impl Section {
    pub const ALL: [Self; 4] = [
        Self::Tickets,
        Self::Conversations,
        Self::Feedback,
        Self::Forms,
    ];

    pub fn about(self) -> SectionInfo {
        match self {
            Self::Tickets => SectionInfo {
                name: "Tickets",
                when_empty: "When a visitor asks for a person, their ticket arrives here.",
                icon: "M3 13l2.5-7h13l2.5 7v5H3zM3 13h5l1.5 2.5h5L16 13h5",
            },
            Self::Conversations => SectionInfo {
                name: "Conversations",
                when_empty: "Every chat is kept here, from its first message on.",
                icon: "M4 5h16v11H10l-4 4v-4H4z",
            },
            Self::Feedback => SectionInfo {
                name: "Feedback",
                when_empty: "Thumbs up and down on answers gather here.",
                icon: "M4 10h4v10H4zM8 11l4-7c2 0 2.5 2 2 5h6l-1.5 11H8",
            },
            Self::Forms => SectionInfo {
                name: "Forms",
                when_empty: "Forms that the chat collects for you are listed here.",
                icon: "M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h2",
            },
        }
    }

    pub fn path(self) -> String {
        self.about().name.to_lowercase()
    }

    pub fn icon(self) -> Html {
        html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(self.about().icon) {} } }
    }
}
