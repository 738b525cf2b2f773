//! Ratings. The page's `onFeedback` takes each one, and it is then stored on its answer.

use super::{AgUi, Settings, not_supported};
use crate::error::Error;
use crate::json;
use crate::model::Feedback;
use crate::wire::{Action, Errand};

impl AgUi {
    pub(super) fn submit_feedback(
        &self,
        message_id: String,
        mut feedback: Feedback,
        settings: &Settings,
    ) -> Result<Action, Error> {
        if !settings.takes_feedback() {
            return Err(not_supported(
                "With `agUiUrl`, feedback needs the `onFeedback` option.",
            ));
        }
        let record = self.0.borrow_mut().holder_of_message(&message_id)?;
        let record = record.borrow();
        let answer = record.message(&message_id);
        if let Some(stored) = answer.and_then(|answer| answer.feedback.as_ref()) {
            feedback.inherit_details(stored);
        }
        let mut argument = json::value(&feedback);
        argument["messageId"] = message_id.as_str().into();
        argument["conversationId"] = record.id.as_str().into();
        // The agent never saw our id for the answer, so its text is what identifies it.
        argument["content"] = answer.map(|answer| answer.content.as_str()).into();
        let client = self.clone();
        Ok(Action::Errand(
            Errand::new("giveFeedback", argument, Vec::new()),
            Box::new(move |result, _| {
                client.store_feedback(&message_id, feedback);
                Action::Answer(Ok(result))
            }),
        ))
    }

    /// Does nothing if the answer is gone, as after a sign-out.
    fn store_feedback(&self, message_id: &str, feedback: Feedback) -> Option<()> {
        let mut store = self.0.borrow_mut();
        let record = store.holder_of_message(message_id).ok()?;
        let mut record = record.borrow_mut();
        let mut messages = record.transcript.iter();
        let index = messages.rposition(|message| message.id == message_id)?;
        record.transcript.get_mut(index)?.feedback = Some(feedback);
        store.save(&mut record);
        Some(())
    }
}
