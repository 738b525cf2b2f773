//! What a chat server would take in between two runs: results, decisions and stops.

use serde_json::Value;

use super::ask::Reply;
use super::not_found;
use super::record::{COMPLETED, FAILED, REJECTED};
use super::store::{Shared, Store};
use crate::error::Error;
use crate::event::FunctionOutcome;
use crate::json::{self, object};
use crate::model::{Status, ToolCall};

/// Each save writes the whole answer, so one with more calls than this stores their results in batches.
const MAX_SAVES_PER_PAUSE: usize = 32;

impl Store {
    pub fn submit_result(
        &mut self,
        answer_id: &str,
        call_id: &str,
        outcome: FunctionOutcome,
    ) -> Result<Value, Error> {
        let record = self.holder_of_message(answer_id)?;
        let mut record = record.borrow_mut();
        if let Some(call) = record.call_in_mut(answer_id, call_id) {
            call.status = if outcome.is_ok() { "done" } else { FAILED }.into();
            call.data = shortfall(&outcome);
        }
        // The agent was told that the call was cancelled, and may have used its id again since.
        if !record.is_last_answer(answer_id) {
            self.save(&mut record);
            return Ok(receipt(answer_id, false));
        }
        let content = outcome
            .as_ref()
            .map(|result| json::as_text(result.as_ref().unwrap_or(&Value::Null)));
        record.add_result(
            self.platform.new_id(),
            call_id,
            content.map_err(String::as_str),
        );
        record.unsaved_results += 1;
        let is_due = record.unsaved_results * MAX_SAVES_PER_PAUSE >= record.answer_calls().len();
        if is_due || record.is_ready() {
            self.save(&mut record);
        }
        let receipt = receipt(answer_id, record.is_ready());
        drop(record);
        self.watch_unload();
        Ok(receipt)
    }

    /// A repeat changes nothing.
    pub fn submit_reply(&mut self, call_id: &str, mut reply: Reply) -> Result<Value, Error> {
        let record = self.holder_of_call(call_id)?;
        let mut record = record.borrow_mut();
        if let Some(call) = record
            .shown_call_mut(call_id)
            .filter(|call| call.status == ToolCall::WAITING_INPUT)
        {
            if let (Reply::Decision(true), Some(schema)) = (&reply, &call.form_schema) {
                if !json::items(&schema["required"]).is_empty() {
                    let expected = "a confirmation's id: this form needs `submitToolCallForm`";
                    return Err(Error::argument("toolCallId", expected));
                }
                reply = Reply::Form(object([]));
            }
            call.status = if matches!(reply, Reply::Decision(false)) {
                REJECTED
            } else {
                COMPLETED
            }
            .into();
            match &reply {
                Reply::Form(values) if call.tool_name == ToolCall::TICKETING => {
                    call.data = Some(object([
                        ("success", values["success"].clone()),
                        ("ticket", values.clone()),
                    ]));
                }
                Reply::Form(values) => call.data = Some(values.clone()),
                Reply::Decision(_) => {}
            }
            if let Some(ask) = record.asks.iter_mut().find(|ask| ask.call_id == call_id) {
                ask.payload = ask.payload_for(reply);
                record.rounds = 0;
            }
        }
        record.expire_replies(&*self.platform);
        self.save(&mut record);
        let answer_id = record.transcript.last().map_or("", |answer| &answer.id);
        let mut acknowledgement = receipt(answer_id, record.is_ready());
        if record
            .shown_call(call_id)
            .is_some_and(|call| call.status == ToolCall::EXPIRED)
        {
            acknowledgement["status"] = ToolCall::EXPIRED.into();
        }
        Ok(acknowledgement)
    }

    /// The client has already closed the run's stream, which is all that AG-UI offers.
    pub fn stop(&mut self, message_id: &str) -> Value {
        let mut verdict = "not_running";
        if let Some(record) = self.find(&|record| record.is_last_answer(message_id)) {
            let mut record = record.borrow_mut();
            if !matches!(record.status(), Status::Done | Status::Error) {
                verdict = "stopping";
                if record.status() == Status::WaitingClient {
                    record.cancel_replies();
                }
                record.break_off(Status::Canceled);
                self.save(&mut record);
            }
        }
        object([("status", verdict.into())])
    }

    pub fn holder_of_message(&mut self, id: &str) -> Result<Shared, Error> {
        self.find(&|record| record.message(id).is_some())
            .ok_or_else(|| not_found("This browser has no such message."))
    }

    /// Two threads may use one id, so a call that still waits comes first.
    fn holder_of_call(&mut self, call_id: &str) -> Result<Shared, Error> {
        let waits = |call: &ToolCall| call.status == ToolCall::WAITING_INPUT;
        self.find(&|record| record.shown_call(call_id).is_some_and(waits))
            .or_else(|| self.find(&|record| record.shown_call(call_id).is_some()))
            .ok_or_else(|| not_found("This browser has no such tool call."))
    }
}

/// What a form's replay needs of a result. The whole of it is stored once, in the agent's history.
fn shortfall(outcome: &FunctionOutcome) -> Option<Value> {
    let result = outcome.as_ref().ok()?.as_ref()?;
    let mut flags = ["approved", "ok", "submitted"].into_iter();
    let flag = flags.find(|flag| result[flag] == false)?;
    Some(object([(flag, false.into())]))
}

fn receipt(answer_id: &str, is_ready: bool) -> Value {
    let resume = object([("message_id", answer_id.into()), ("ready", is_ready.into())]);
    object([("status", COMPLETED.into()), ("resume", resume)])
}
