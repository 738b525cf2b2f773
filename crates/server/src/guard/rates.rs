//! Rate limits, per address: an anonymous id costs nothing to replace.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::Caller;
use crate::config::Limits;
use crate::error::{ApiError, Result};

pub struct RateLimits {
    pub requests: Rate,
    pub messages: Rate,
    pub tickets: Rate,
    pub upload_kib: Rate,
    rejection_logs: DefaultKeyedRateLimiter<String>,
}

pub struct Rate {
    what: &'static str,
    limiter: DefaultKeyedRateLimiter<IpAddr>,
}

impl RateLimits {
    pub fn new(limits: &Limits) -> Self {
        const KIB_PER_MIB: NonZeroU32 = NonZeroU32::new(1024).unwrap();
        let rate = |what, quota| Rate {
            what,
            limiter: RateLimiter::keyed(quota),
        };
        let upload_kib = limits.upload_mib_per_hour.saturating_mul(KIB_PER_MIB);
        Self {
            requests: rate("requests", Quota::per_minute(limits.requests_per_minute)),
            messages: rate("messages", Quota::per_minute(limits.messages_per_minute)),
            tickets: rate("tickets", Quota::per_hour(limits.tickets_per_hour)),
            upload_kib: rate("uploads", Quota::per_hour(upload_kib)),
            rejection_logs: RateLimiter::keyed(Quota::per_minute(NonZeroU32::MIN)),
        }
    }

    /// Limits the log to one entry a minute for each rejected origin.
    pub fn should_log_rejection(&self, origin: &str) -> bool {
        self.rejection_logs.len() < 1000
            && self.rejection_logs.check_key(&origin.to_owned()).is_ok()
    }

    /// Removes the addresses whose limits are fully replenished.
    pub fn prune(&self) {
        for rate in [
            &self.requests,
            &self.messages,
            &self.tickets,
            &self.upload_kib,
        ] {
            rate.limiter.retain_recent();
            rate.limiter.shrink_to_fit();
        }
        self.rejection_logs.retain_recent();
    }
}

impl Rate {
    pub fn spend(&self, caller: &Caller, amount: usize) -> Result<()> {
        let Some(amount) = NonZeroU32::new(amount.try_into().unwrap_or(u32::MAX)) else {
            return Ok(());
        };
        let seconds = match self
            .limiter
            .check_key_n(&to_rate_key(caller.address), amount)
        {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(until)) => until.wait_time_from(self.limiter.clock().now()).as_secs() + 1,
            Err(_) => 60 * 60,
        };
        let wait = match seconds {
            ..=60 => "a minute".to_owned(),
            _ => format!("{} minutes", seconds.div_ceil(60)),
        };
        let message = format!("Too many {}. Please try again in {wait}.", self.what);
        Err(ApiError::rate_limited("rate_limited", message, seconds))
    }
}

/// Truncates an IPv6 address to its /64 prefix, since one customer usually has all of it.
pub(super) fn to_rate_key(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
    }
}

pub async fn check_rate(
    State(rates): State<Arc<RateLimits>>,
    caller: Caller,
    request: Request,
    next: Next,
) -> Result<Response> {
    rates.requests.spend(&caller, 1)?;
    Ok(next.run(request).await)
}
