//! Requests to other servers.

use std::time::Duration;

use reqwest::{Client, Response, redirect};

pub fn build_client() -> reqwest::Result<Client> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is the one crypto library here"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("sago-server/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .pool_max_idle_per_host(64)
        // A redirect would turn a POST into a GET, which then looks like success.
        .redirect(redirect::Policy::none())
        .build()
}

/// Why a request failed, without its URL, which may hold a key.
pub fn describe_error(error: reqwest::Error) -> String {
    format!("{:#}", anyhow::Error::new(error.without_url()))
}

/// Reads a response body of at most 1 MiB. The error is a message for the log.
pub async fn read_short_body(mut response: Response) -> Result<String, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(describe_error)? {
        body.extend_from_slice(&chunk);
        if body.len() > 1 << 20 {
            return Err("its reply is larger than 1 MiB".into());
        }
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}
