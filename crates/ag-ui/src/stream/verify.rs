use std::collections::HashMap;

use super::piece::{self, Phase};
use crate::{Error, ErrorKind, Event, EventKind};

/// Each open id, with the subagent that opened it.
type Open = HashMap<String, Option<String>>;

/// The expander and the reducer search what is open, so this bounds the cost of an event.
const MAX_OPEN: usize = 10_000;

/// Checks the order of expanded events. Different ids interleave freely.
#[derive(Debug, Default)]
pub struct Verifier {
    stage: Stage,
    /// Indexed by [`piece::Stream`].
    streams: [Open; 4],
    steps: Open,
    active_subagents: Open,
    started_subagents: Open,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unstarted,
    Running,
    Finished,
    Failed,
}

/// The id at fault, if any, and what is wrong.
type Breach = (String, &'static str);

impl Verifier {
    /// Fails with [`ErrorKind::Order`] if `event` may not come next. An unknown event always may.
    pub fn check(&mut self, event: &Event) -> Result<(), Error> {
        let Some(event_type) = event.event_type() else {
            return Ok(());
        };
        self.advance(event).map_err(|(id, fault)| {
            let name = event_type.as_str();
            match id.as_str() {
                "" => Error::new(ErrorKind::Order, &[name, ": ", fault]),
                id => Error::new(ErrorKind::Order, &[name, ": \"", id, "\" ", fault]),
            }
        })
    }

    /// Whether the last run has finished or failed, so that the stream may end here.
    pub fn has_ended(&self) -> bool {
        matches!(self.stage, Stage::Finished | Stage::Failed)
    }

    fn advance(&mut self, event: &Event) -> Result<(), Breach> {
        use EventKind::*;
        match (&event.kind, self.stage) {
            (RunStarted { .. }, Stage::Running) => return breach("", "a run is still open"),
            (RunStarted { .. }, _) => {
                *self = Self {
                    stage: Stage::Running,
                    ..Self::default()
                }
            }
            (_, Stage::Failed) => return breach("", "the run has already failed"),
            (RunError { .. }, _) => self.stage = Stage::Failed,
            (_, Stage::Unstarted) => return breach("", "no run has started"),
            (_, Stage::Finished) => return breach("", "the run has already finished"),
            (RunFinished { .. }, _) => {
                for open in self
                    .streams
                    .iter()
                    .chain([&self.steps, &self.active_subagents])
                {
                    if let Some(id) = open.keys().min() {
                        return breach(id, "is still open");
                    }
                }
                self.stage = Stage::Finished;
            }
            (kind, _) => return self.within_run(kind, &event.subagent_run_id),
        }
        Ok(())
    }

    fn within_run(&mut self, kind: &EventKind, lane: &Option<String>) -> Result<(), Breach> {
        use EventKind::*;
        if let Some((stream, phase, id)) = piece::of(kind) {
            let open = &mut self.streams[stream as usize];
            if phase == Phase::Start && open.len() == MAX_OPEN {
                return breach(id, "would be open beside 10,000 others");
            }
            return track(open, phase, id, lane);
        }
        let subagent = lane.as_deref().unwrap_or_default();
        let step = |name: &str| match lane {
            Some(lane) => [lane, " > ", name].concat(),
            None => name.into(),
        };
        match kind {
            StepStarted { step_name } => {
                track(&mut self.steps, Phase::Start, &step(step_name), lane)
            }
            StepFinished { step_name } => {
                track(&mut self.steps, Phase::End, &step(step_name), lane)
            }
            SubagentStarted {
                parent_subagent_run_id: Some(parent),
                ..
            } if !self.started_subagents.contains_key(parent.as_str()) => {
                breach(parent, "is a parent that has not started")
            }
            SubagentStarted { .. } => {
                track(&mut self.started_subagents, Phase::Start, subagent, lane)?;
                track(&mut self.active_subagents, Phase::Start, subagent, lane)
            }
            SubagentFinished { .. } | SubagentError { .. } => {
                track(&mut self.active_subagents, Phase::End, subagent, lane)
            }
            _ => Ok(()),
        }
    }
}

fn track(open: &mut Open, phase: Phase, id: &str, lane: &Option<String>) -> Result<(), Breach> {
    match (open.get(id), phase) {
        (None, Phase::Start) => _ = open.insert(id.into(), lane.clone()),
        (Some(_), Phase::Start) => return breach(id, "has already started"),
        (None, _) => return breach(id, "is not open"),
        (Some(opener), _) if lane.is_some() && opener != lane => {
            return breach(id, "was opened by another agent");
        }
        (Some(_), Phase::Content) => {}
        (Some(_), Phase::End) => _ = open.remove(id),
    }
    Ok(())
}

fn breach(id: &str, fault: &'static str) -> Result<(), Breach> {
    Err((id.into(), fault))
}
