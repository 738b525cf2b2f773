use serde::{Deserialize, Serialize};

/// Who a page says is chatting, as hashes that are safe to store. An absent part is 0, and a guest
/// has only a `backend`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct User {
    pub backend: u32,
    /// Of a JWT.
    pub subject: u32,
    pub email: u32,
    /// Of all credentials that name nobody. They may have been renewed or replaced.
    pub credentials: u32,
}

impl User {
    pub(super) fn is_guest(self) -> bool {
        self.is_unnamed() && self.credentials == 0
    }

    /// Whether both are known to be one person, or both are guests.
    pub(super) fn is_same(self, other: Self) -> bool {
        match self.compare_names(other) {
            Some(is_same) => is_same,
            None => {
                self.is_unnamed() && other.is_unnamed() && self.credentials == other.credentials
            }
        }
    }

    /// Whether one backend knows them as two people. Two backends may give one person two names.
    pub(super) fn is_other_person(self, other: Self) -> bool {
        self.backend == other.backend && self.compare_names(other) == Some(false)
    }

    /// Adds the names that only `earlier`, the same person, had.
    pub(super) fn merge(self, earlier: Self) -> Self {
        let or = |part: u32, fallback| if part == 0 { fallback } else { part };
        Self {
            subject: or(self.subject, earlier.subject),
            email: or(self.email, earlier.email),
            ..self
        }
    }

    fn is_unnamed(self) -> bool {
        self.subject == 0 && self.email == 0
    }

    /// Whether the names that both have are equal. `None` if there is no such name.
    fn compare_names(self, other: Self) -> Option<bool> {
        [(self.subject, other.subject), (self.email, other.email)]
            .into_iter()
            .filter(|&(own, theirs)| own != 0 && theirs != 0)
            .map(|(own, theirs)| own == theirs)
            .reduce(|subjects_match, emails_match| subjects_match && emails_match)
    }
}
