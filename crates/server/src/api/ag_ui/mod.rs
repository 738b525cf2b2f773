//! `POST /ag-ui`: the same agents for any AG-UI client, on the history that it sends.

mod read;
mod redact;
mod sanitize;

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Query, State};
use sago_ag_ui::{Event, EventKind};

use super::stream::EventStream;
use crate::agent::seal::Sealer;
use crate::agent::{self, Run};
use crate::error::Result;
use crate::guard::{Caller, RateLimits, Visitor};
use crate::turn::TurnService;
use crate::turn::frame_queue::FrameSender;
use redact::Redactor;

pub async fn run(
    State(turns): State<Arc<TurnService>>,
    State(rates): State<Arc<RateLimits>>,
    Query(query): Query<HashMap<String, String>>,
    caller: Caller,
    visitor: Option<Visitor>,
    body: Body,
) -> Result<EventStream> {
    let mut input = read::read_input(&turns.config.limits, &rates, &caller, body).await?;
    let named = query.get("agent").map(String::as_str);
    let named = named.or(input.forwarded_props["agent"].as_str());
    let agent_id = turns.config.get_agent(named)?.id.clone();
    rates.messages.spend(&caller, 1)?;
    let question = agent::list_questions(&input.messages)
        .next()
        .unwrap_or_default()
        .to_owned();
    let answering_agent = turns.transact(move |turns, db| {
        let agent = turns.config.get_agent(Some(&agent_id))?;
        Ok(turns
            .quota
            .spend_turn(&turns.config, db, agent, caller.address, &question)?
            .id
            .clone())
    });
    let agent_id = answering_agent.await?;

    let client_ids = (input.thread_id.clone(), input.run_id.clone());
    let owner = visitor.as_ref().map_or("", |visitor| &visitor.id);
    let keys = &turns.agent_resources.keys;
    let sealer = Sealer::new(keys, &["history", &agent_id, owner]);
    sanitize::sanitize_input(keys, &mut input, visitor);
    let (client, frames) = FrameSender::open();
    turns.tasks.tracker.clone().spawn(async move {
        let send = |mut event: Event| {
            if let EventKind::RunStarted {
                thread_id, run_id, ..
            }
            | EventKind::RunFinished {
                thread_id, run_id, ..
            } = &mut event.kind
            {
                (*thread_id, *run_id) = client_ids.clone();
            }
            // This stream cannot be joined again, so a slow client stays. The agent's limits bound it.
            client.send(event.to_sse().into());
        };
        let Ok(config) = turns.config.get_agent(Some(&agent_id)) else {
            return;
        };
        let mut redactor =
            (!config.passthrough).then(|| Redactor::restore_input(sealer, &mut input));
        let run = Run {
            resources: &turns.agent_resources,
            config,
            base_url: &caller.base_url,
            emit: &mut |event| match &mut redactor {
                Some(redactor) => redactor.redact_event(event).into_iter().for_each(send),
                None => send(event),
            },
            is_delivered: &mut false,
            is_client_input: true,
        };
        // Only the client stores the conversation, so the run is cancelled when it disconnects.
        tokio::select! {
            () = run.answer(input) => {}
            () = client.closed() => {}
            () = turns.tasks.shutdown.cancelled() => send(agent::build_shutdown_event()),
        }
    });
    Ok(EventStream(frames))
}
