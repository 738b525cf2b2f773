//! Runs the agent until an answer ends or pauses, and stores the result.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use sago_ag_ui::RunAgentInput;
use sago_core::model::{Message, Status, ToolCall};
use sago_core::wire::ago::ContinueBody;

use super::frames::AnswerError;
use super::history::NextRun;
use super::reducer::{AnswerReducer, RunOutcome};
use super::{AnswerLease, LiveAnswer, MAX_ROUNDS, TurnService, history, replies, requests};
use crate::agent::{self, Run};
use crate::config::AgentConfig;
use crate::error::Result;
use crate::store::{AgentState, Store, StoredMessage};

/// A crash loses no more of an unfinished answer than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(3);

pub struct Turn {
    lease: AnswerLease,
    agent_state: AgentState,
    base_url: String,
    client_state: ContinueBody,
    /// The conversation title to send in the last frame.
    pub title: Option<String>,
}

/// The result of one agent run.
struct RoundOutcome {
    status: Status,
    /// New calls for the client.
    calls: Vec<ToolCall>,
    error: Option<AnswerError>,
}

impl RoundOutcome {
    fn failed(error: AnswerError) -> Self {
        Self {
            status: Status::Error,
            calls: Vec::new(),
            error: Some(error),
        }
    }
}

impl Turn {
    pub(super) fn new(
        lease: AnswerLease,
        stored: StoredMessage,
        base_url: &str,
        client_state: ContinueBody,
    ) -> Self {
        Self {
            lease,
            agent_state: stored.agent_state,
            base_url: base_url.to_owned(),
            client_state,
            title: None,
        }
    }

    pub fn live(&self) -> &LiveAnswer {
        &self.lease.live
    }

    /// On a store error, dropping the lease sends an error to the subscribers.
    pub async fn run(mut self, service: Arc<TurnService>) -> Result<()> {
        let live = self.lease.live.clone();
        loop {
            let RoundOutcome {
                status,
                calls,
                error,
            } = self.run_round(&service, &live).await?;
            let mut answer = Message {
                status,
                ..live.get_snapshot()
            };
            calls
                .iter()
                .for_each(|call| answer.tool_calls.put(call.clone()));
            let agent_state = self.agent_state.clone();
            service
                .store
                .run(move |db| db.save_answer(&answer, Some(&agent_state)))
                .await?;

            calls.into_iter().for_each(|call| live.put_call(call));
            if status != Status::InProgress {
                live.end(status, self.title.take(), error);
                return Ok(());
            }
        }
    }

    /// Runs the agent once for this answer.
    async fn run_round(
        &mut self,
        service: &Arc<TurnService>,
        live: &LiveAnswer,
    ) -> Result<RoundOutcome> {
        if self.agent_state.round_count >= MAX_ROUNDS {
            return Ok(RoundOutcome::failed(AnswerError::new(
                "too_many_rounds",
                "The assistant took too many steps.",
            )));
        }
        let agent_id = live.get_snapshot().agent.map(|agent| agent.id);
        let config = service.config.get_agent(agent_id.as_deref())?;
        let (ending, tools) = loop {
            let NextRun {
                input,
                abandoned_answer,
            } = history::prepare_next_run(service, live, config, &self.client_state).await?;
            let Some(mut abandoned) = abandoned_answer else {
                let answer = self.run_agent(service, config, input, live).await;
                break answer.finish(&mut self.agent_state);
            };
            let cancelled = service.store.run(move |db| {
                replies::cancel_replies(db, &mut abandoned)?;
                Ok(abandoned)
            });
            let mut abandoned = cancelled.await?;
            // The response to the cancellation is not shown, but the agent expects it in its
            // history.
            let hidden_answer = LiveAnswer::new(&live.owner, &abandoned);
            let answer = self.run_agent(service, config, input, &hidden_answer).await;
            if !answer.is_delivered {
                break answer.finish(&mut abandoned.agent_state);
            }
            answer.finish(&mut abandoned.agent_state);
            service
                .store
                .run(move |db| db.save_agent_state(&abandoned.message.id, &abandoned.agent_state))
                .await?;
        };
        let (status, calls) = match ending {
            RunOutcome::Failed(error) => return Ok(RoundOutcome::failed(error)),
            RunOutcome::Canceled => (Status::Canceled, Vec::new()),
            RunOutcome::Finished(pauses) => requests::raise_requests(
                &service.config.ticket_form,
                live,
                &mut self.agent_state,
                &tools,
                pauses,
            ),
        };
        Ok(RoundOutcome {
            status,
            calls,
            error: None,
        })
    }

    /// Applies a run's events to `target`, until the run ends or this turn is stopped.
    async fn run_agent<'a>(
        &self,
        service: &Arc<TurnService>,
        config: &AgentConfig,
        input: RunAgentInput,
        target: &'a LiveAnswer,
    ) -> AnswerReducer<'a> {
        let mut answer = AnswerReducer::new(target, &input);
        let mut is_delivered = false;
        let run = Run {
            resources: &service.agent_resources,
            config,
            base_url: &self.base_url,
            emit: &mut |event| answer.apply_event(event),
            is_delivered: &mut is_delivered,
            is_client_input: false,
        };
        let watch = async {
            tokio::select! {
                () = self.live().stop.cancelled() => None,
                () = service.tasks.shutdown.cancelled() => Some(agent::build_shutdown_event()),
                () = save_periodically(&service.store, self.live()) => None,
            }
        };
        // In a set of its own, it is polled when it wakes, and not for every token.
        let mut watch = FuturesUnordered::from_iter([watch]);
        tokio::select! {
            biased;
            Some(last) = watch.next() => last.into_iter().for_each(|event| answer.apply_event(event)),
            () = run.answer(input) => {}
        }
        answer.is_delivered = is_delivered;
        answer
    }
}

/// Never returns.
async fn save_periodically(store: &Store, live: &LiveAnswer) {
    let mut saved_bytes = 0;
    loop {
        tokio::time::sleep(SAVE_INTERVAL).await;
        let answer = live.get_snapshot();
        if answer.content.len() != saved_bytes {
            saved_bytes = answer.content.len();
            let _ = store.run(move |db| db.save_answer(&answer, None)).await;
        }
    }
}
