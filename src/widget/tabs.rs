//! Keeps widgets that have one thread open in step. They pass on only that something happened, and
//! each asks the server what.

use super::Chat;
use crate::driver::Scopes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum News {
    /// Asks whoever runs the thread's turn to say so.
    Opened,
    Running,
    Changed,
    SignedOut,
}

const NAMES: [(News, &str); 4] = [
    (News::Opened, "opened"),
    (News::Running, "running"),
    (News::Changed, "changed"),
    (News::SignedOut, "signed-out"),
];

impl Chat {
    pub(super) fn tell_tabs(&self, news: News) {
        let thread = self.conversation_id();
        let is_secondhand = self.is_watching.get() && news == News::Running;
        if !thread.is_empty() && !is_secondhand {
            self.host.tell_tabs(&thread, NAMES[news as usize].1);
        }
    }

    pub fn hear_tab(&self, thread: &str, news: &str) {
        let news = NAMES.iter().find(|(_, name)| *name == news);
        let Some(&(news, _)) = news.filter(|_| thread == self.conversation_id()) else {
            return;
        };
        let turns = self.transcript.borrow().turns();
        let is_following = !turns.is_empty();
        match news {
            News::Opened if is_following => self.tell_tabs(News::Running),
            News::Opened => {}
            News::SignedOut => {
                self.client.remove_conversations_by_visitor(Scopes::Only);
                self.clear_visitor();
            }
            News::Running | News::Changed if is_following => {
                self.is_behind.set(true);
                for turn in turns {
                    self.client.core().verify_held_calls(turn);
                }
                self.client.drain();
            }
            News::Running | News::Changed => {
                self.is_watching.set(true);
                self.reload();
            }
        }
    }
}
