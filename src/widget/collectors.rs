//! What the page's form collectors tell the chat.

use sago_core::transcript::FormNotice;

use super::Chat;

impl Chat {
    /// Sends what was waiting for the page's form collectors.
    pub fn forms_installed(&self) {
        self.waiters.take();
    }

    pub fn add_notice(&self, notice: FormNotice) {
        self.edit(|transcript| transcript.add_notice(notice));
    }
}
