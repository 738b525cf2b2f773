//! The server's routes, background tasks and graceful shutdown.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, header};
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;
use crate::error::Result;
use crate::guard::{self, RateLimits};
use crate::store::Store;
use crate::{api, connections, docs, inbox, widget};

/// How long answers get to finish at shutdown. Docker waits 10 s before it kills.
const GRACE_PERIOD: Duration = Duration::from_secs(7);

fn build_routes(app: &App) -> Router {
    let rate_limit = from_fn_with_state(app.clone(), guard::check_rate);
    Router::new()
        .merge(api::build_routes(app))
        .merge(inbox::build_routes(app))
        .route("/docs/{*path}", get(docs::show).layer(rate_limit))
        .route("/health", get(check_health))
        .fallback_service(get(widget::serve).with_state(app.clone()))
        .layer(SetResponseHeaderLayer::overriding(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ))
        .with_state(app.clone())
}

/// Runs a transaction, so that the health check hangs if the database does.
async fn check_health(State(store): State<Store>) -> Result<&'static str> {
    store.run(|_| Ok("ok\n")).await
}

pub async fn serve_until(shutdown: impl Future<Output = ()>, listener: TcpListener, app: App) {
    tokio::spawn(app.webhook.clone().deliver_forever());
    tokio::spawn(prune_forever(app.rates.clone()));
    if let Some(jwt) = &app.authenticator.jwt {
        jwt.spawn_key_refresh();
    }

    let (idle_timeout, closing) = (
        app.config.limits.get_idle_timeout(),
        CancellationToken::new(),
    );
    let server = connections::serve(listener, build_routes(&app), idle_timeout, closing.clone());
    let server = tokio::spawn(server);

    shutdown.await;
    tracing::info!("shutting down");
    closing.cancel();
    app.tasks.shut_down(GRACE_PERIOD).await;
    let _ = timeout(Duration::from_secs(2), server).await;
    app.store.flush().await;
}

async fn prune_forever(rates: Arc<RateLimits>) {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        rates.prune();
    }
}

/// Listens from this call on, for SIGTERM or Ctrl-C.
#[cfg(unix)]
pub fn listen_for_shutdown() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn listen_for_shutdown() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
