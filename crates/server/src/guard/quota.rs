//! The daily quota of model turns: one for the site, and a share of it for each address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};

use super::rates::to_rate_key;
use crate::clock::{self, DAY};
use crate::config::{AgentConfig, Config, Limits};
use crate::error::{ApiError, Result};
use crate::handoff::{ASK_FOR_PERSON, asks_for_person};
use crate::store::Db;

/// The site's count is stored. Those of addresses stay in memory, since no address is stored.
#[derive(Default)]
pub struct TurnQuota(Mutex<DailyCounts>);

#[derive(Default)]
struct DailyCounts {
    /// Days since 1970, in UTC.
    day: i64,
    /// Has at most one entry for each turn of the site's quota.
    by_address: HashMap<IpAddr, u32>,
}

impl TurnQuota {
    /// Counts a turn of `agent` towards the daily quota, and returns the agent that answers it.
    /// Past the quota, a `question` that asks for a person gets the ticket form with no model, and
    /// any other fails with 429. `question` is empty for a continuation.
    pub fn spend_turn<'a>(
        &self,
        config: &'a Config,
        db: &Db,
        agent: &'a AgentConfig,
        address: IpAddr,
        question: &str,
    ) -> Result<&'a AgentConfig> {
        if !agent.is_metered() || self.try_spend(db, &config.limits, address)? {
            return Ok(agent);
        }
        let offers_tickets = agent.tickets && config.ticket_form.enabled;
        if offers_tickets && asks_for_person(question) {
            return Ok(&config.handoff_agent);
        }
        let advice = match offers_tickets {
            true => format!("To reach our team, send “{ASK_FOR_PERSON}”."),
            false => "Please come back tomorrow.".into(),
        };
        let message = format!("The assistant has reached its limit for today. {advice}");
        let seconds = (DAY - clock::now() % DAY).unsigned_abs().div_ceil(1000);
        Err(ApiError::rate_limited("daily_limit", message, seconds))
    }

    /// Counts one turn and returns true, unless the site or `address` has none left today.
    fn try_spend(&self, db: &Db, limits: &Limits, address: IpAddr) -> Result<bool> {
        let day = clock::now() / DAY;
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if counts.day != day {
            *counts = DailyCounts {
                day,
                ..DailyCounts::default()
            };
        }
        let (address, share) = (to_rate_key(address), limits.get_turn_share());
        let count = counts.by_address.get(&address).map_or(1, |count| count + 1);
        if count > share || !db.try_spend_model_turn(day, limits.model_turns_per_day)? {
            return Ok(false);
        }
        if count == share {
            tracing::warn!(
                "an address reached `limits.model_turns_per_address` ({share}) for today"
            );
        }
        counts.by_address.insert(address, count);
        Ok(true)
    }
}
