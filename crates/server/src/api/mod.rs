//! The endpoints that pages call: the AGO protocol, and AG-UI.

mod ag_ui;
mod body;
mod conversations;
mod files;
mod forms;
mod limits;
mod messages;
mod multipart;
mod request_body;
mod stream;
mod tickets;
mod tool_calls;
mod uploads;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get, post};
use axum::{Json, Router};
use sago_core::model::{Permission, ServerConfig};
use sago_core::wire::ago::API_ROOT;
use serde_json::{Value, json};
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;
use crate::config::{AgentConfig, Config};
use crate::error::ApiError;
use crate::guard;

pub fn build_routes(app: &App) -> Router<App> {
    let ago_routes = Router::new()
        .route("/config", get(get_config))
        .route("/messages", post(messages::send))
        .route("/messages/{id}/stream", get(messages::rejoin))
        .route("/messages/{id}/continue", post(messages::continue_answer))
        .route("/messages/{id}/stop", post(messages::stop))
        .route("/messages/{id}/feedback", post(messages::save_feedback))
        .route("/conversations", get(conversations::list))
        .route("/conversations/{id}", get(conversations::show))
        .route("/tool-calls/{id}/submit", post(tool_calls::submit))
        .route("/tickets", post(tickets::create))
        .route("/forms/submit", post(forms::submit))
        .route("/forms/{name}", get(forms::show));
    Router::new()
        .nest(API_ROOT, ago_routes)
        .route("/api/agents", get(list_agents))
        .route("/api/tool-calls/{id}/confirm/", post(tool_calls::confirm))
        .route("/api/tool-calls/{id}/reject/", post(tool_calls::reject))
        .route(
            "/api/{*rest}",
            any(async || ApiError::not_found("endpoint")),
        )
        .route("/ag-ui", post(ag_ui::run))
        .method_not_allowed_fallback(async || {
            let message = "This endpoint takes another method.";
            ApiError::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                message,
            )
        })
        // Visitors are identified by a header, which a cache does not include in its key.
        .layer(SetResponseHeaderLayer::if_not_present(
            header::CACHE_CONTROL,
            HeaderValue::from_static("no-store"),
        ))
        // `body` has the limits.
        .layer(DefaultBodyLimit::disable())
        .route_layer(from_fn_with_state(app.clone(), guard::check_rate))
        .route_layer(guard::build_cors_layer())
        .route_layer(from_fn_with_state(app.clone(), guard::check_origin))
        // A signed link is its own permission, on any page.
        .route(
            "/files/{id}",
            get(files::download).layer(from_fn_with_state(app.clone(), guard::check_rate)),
        )
}

async fn get_config(State(config): State<Arc<Config>>) -> Json<ServerConfig> {
    let permission = Permission {
        id: Some("public".into()),
        name: Some("public".into()),
        display_name: Some("Public".into()),
        agents: config.list_agents().map(AgentConfig::to_public).collect(),
        file_attachments_enabled: config.limits.files > 0,
        ticket_form: config.ticket_form.to_public(),
        ..Permission::default()
    };
    Json(ServerConfig {
        permissions: vec![permission],
        ..ServerConfig::default()
    })
}

/// Lists the agents with their kinds, so that a page can disclose whether a model answers. The
/// first agent is the default.
async fn list_agents(State(config): State<Arc<Config>>) -> Json<Value> {
    let entry =
        |agent: &AgentConfig| json!({ "id": agent.id, "name": agent.name, "kind": agent.kind });
    Json(config.list_agents().map(entry).collect())
}
