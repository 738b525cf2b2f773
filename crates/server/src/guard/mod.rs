//! Authentication, origin checks, rate limits and the daily quota.

mod caller;
mod jwt;
mod origin;
mod quota;
mod rates;
mod visitor;

pub use caller::Caller;
pub use jwt::JwtVerifier;
pub use origin::{build_cors_layer, check_origin};
pub use quota::TurnQuota;
pub use rates::{RateLimits, check_rate};
pub use visitor::{Authenticator, Visitor};
