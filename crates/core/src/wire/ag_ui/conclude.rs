//! What follows a finished run: the end of the answer, or a pause for the page or the visitor.

use sago_ag_ui::{Message, Outcome};

use super::ask::Ask;
use super::record::{COMPLETED, PAUSED, RUNNING, Record, shown};
use super::run::Run;
use super::ticket;
use crate::client::check_call_count;
use crate::error::{Class, Error};
use crate::json::{self, Object};
use crate::model::{Status, ToolCall};
use crate::wire::Update;

/// How often in a row an agent may call on the page before it must answer.
const MAX_ROUNDS: u32 = 10;

impl Run {
    pub fn conclude(&mut self, record: &mut Record) -> Result<(), Error> {
        self.projection.settle_text(record);
        if matches!(self.outcome, Some(Outcome::Cancelled)) {
            record.break_off(Status::Canceled);
            self.projection
                .updates
                .push_back(Update::Status(Status::Canceled));
            return Ok(());
        }
        let calls = self.calls_for_page(record);
        if !calls.is_empty() && record.rounds >= MAX_ROUNDS {
            let message = "The agent was halted: it kept calling functions without answering.";
            return Err(Error::new(Class::Stream, "too_many_rounds", message));
        }
        let earlier = record
            .answer_calls()
            .iter()
            .filter(|call| call.is_client_function());
        check_call_count(earlier.count() + calls.len())?;
        self.close_progress(record);
        let mut pauses = self.raise_interrupts(record);
        record.blank_broken_arguments(&calls);
        let mut waiting = Vec::new();
        for call in calls {
            pauses |= self.hand_to_page(record, call, &mut waiting);
        }
        if let Some(question) = self.question_at_risk.take()
            && record.since_question().is_none()
        {
            record.thread.push(question);
            pauses = true;
        }

        let status = if pauses {
            Status::WaitingClient
        } else {
            Status::Done
        };
        if let Some(answer) = record.transcript.last_mut() {
            answer.status = status;
        }
        let updates = &mut self.projection.updates;
        updates.push_back(if pauses {
            Update::Paused(waiting)
        } else {
            Update::Status(status)
        });
        if record.is_ready() {
            updates.push_back(Update::Resumable);
        }
        Ok(())
    }

    /// The unanswered calls of tools on offer, and any that the outcome names.
    fn calls_for_page(&self, record: &Record) -> Vec<sago_ag_ui::ToolCall> {
        let named: Object = match &self.outcome {
            Some(Outcome::Success {
                pending_tool_call_ids: Some(ids),
            }) => json::set(ids.iter().cloned()),
            _ => Object::new(),
        };
        // A snapshot may bring back an old call that was never answered, which must not run now.
        let recent = record.since_question().map(|messages| {
            let calls = messages.into_iter().flat_map(Message::tool_calls);
            json::set(calls.map(|call| call.id.clone()))
        });
        let is_for_page = |call: &&sago_ag_ui::ToolCall| {
            let is_meant = match named.is_empty() {
                // An older call is one that an interrupt named, and the visitor may have refused.
                true => {
                    self.projection.tools.contains(&call.function.name)
                        && !self.inherited.has_call(&call.id)
                }
                false => named.contains_key(&call.id),
            };
            // A snapshot may drop the result of a call that the page has run.
            let has_run = record
                .answer_call(&call.id)
                .is_some_and(|known| known.kind != ToolCall::STATUS);
            is_meant && !has_run && recent.as_ref().is_none_or(|ids| ids.contains_key(&call.id))
        };
        record
            .thread
            .pending_tool_calls()
            .filter(is_for_page)
            .cloned()
            .collect()
    }

    /// True if the agent is to go on once the call has its result.
    fn hand_to_page(
        &mut self,
        record: &mut Record,
        call: sago_ag_ui::ToolCall,
        waiting: &mut Vec<String>,
    ) -> bool {
        let (id, name) = (&call.id, &call.function.name);
        let arguments = match call.function.parse_arguments() {
            Ok(arguments) => arguments.into(),
            Err(fault) => {
                record.add_result(
                    self.new_id(),
                    id,
                    Err(&format!("The arguments were not a JSON object ({fault}).")),
                );
                return true;
            }
        };
        if self.takes_tickets && name == ToolCall::TICKETING {
            record.add_result(self.new_id(), id, Ok(ticket::FORM_SHOWN.into()));
            self.projection.show(record, ticket::form(id, arguments));
            return false;
        }
        let call = ToolCall {
            function_name: Some(name.clone()),
            arguments: Some(arguments),
            ..shown(ToolCall::CLIENT_FUNCTION, id, name, ToolCall::WAITING_INPUT)
        };
        self.projection.show(record, call);
        waiting.push(id.clone());
        true
    }

    /// LangGraph may send a pause in both forms, and then the newer counts.
    fn raise_interrupts(&mut self, record: &mut Record) -> bool {
        let is_legacy = record.thread.interrupts.is_empty();
        let interrupts = match is_legacy {
            // The older form can answer only one at a time. The graph then asks the next again.
            true => self.legacy_interrupts.drain(..).take(1).collect(),
            false => record.thread.interrupts.clone(),
        };
        for interrupt in interrupts {
            // A graph that asks twice in one node gives both questions one id.
            let call_id = match record.shown_call(&interrupt.id) {
                Some(_) => self.new_id(),
                None => interrupt.id.clone(),
            };
            let subject = interrupt.tool_call_id.clone().unwrap_or_default();
            let ask = Ask {
                call_id,
                interrupt,
                is_legacy,
                payload: None,
            };
            let call = ask.to_call(record.thread.tool_call(&subject));
            self.projection.show(record, call);
            record.asks.push(ask);
        }
        !record.asks.is_empty()
    }

    /// Activities have no end event, and some agents never report a call's result.
    fn close_progress(&mut self, record: &mut Record) {
        let pauses = !record.thread.interrupts.is_empty() || !self.legacy_interrupts.is_empty();
        let calls = record.answer_calls();
        let is_open = |call: &&ToolCall| matches!(call.status.as_str(), RUNNING | PAUSED);
        for mut call in calls.iter().filter(is_open).cloned().collect::<Vec<_>>() {
            let status = if pauses && call.kind == ToolCall::STATUS {
                PAUSED
            } else {
                COMPLETED
            };
            if call.status != status {
                call.status = status.into();
                self.projection.show(record, call);
            }
        }
    }
}
