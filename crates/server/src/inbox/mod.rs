//! The operator's pages. They run no script, and `maud` escapes all that they show.
//!
//! Every page sits directly under `/inbox/`, so relative links hold behind any proxy.

mod conversations;
mod document;
mod export;
mod layout;
mod listing;
mod lists;
mod section;
mod session;
mod tickets;
mod visitor;

use axum::Router;
use axum::http::header;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use crate::app::App;
use crate::guard;

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";

pub fn build_routes(app: &App) -> Router<App> {
    let style = (
        [(header::CONTENT_TYPE, "text/css")],
        include_str!("inbox.css"),
    );
    Router::new()
        .route("/inbox", get(Redirect::to("inbox/tickets")))
        .route("/inbox/", get(Redirect::to("tickets")))
        .route("/inbox/inbox.css", get(style))
        .route("/inbox/sign-in", post(session::sign_in))
        .route("/inbox/sign-out", post(session::sign_out))
        .route("/inbox/tickets", get(tickets::list))
        .route(
            "/inbox/ticket",
            get(tickets::show).post(tickets::set_closed),
        )
        .route("/inbox/conversations", get(conversations::list))
        .route("/inbox/conversation", get(conversations::show))
        .route("/inbox/feedback", get(lists::feedback))
        .route("/inbox/forms", get(lists::forms))
        .route("/inbox/visitor", get(visitor::show).post(visitor::delete))
        .route("/inbox/tickets.csv", get(export::tickets))
        .route("/inbox/conversations.csv", get(export::conversations))
        .route("/inbox/feedback.csv", get(export::feedback))
        .route("/inbox/forms.csv", get(export::forms))
        .route_layer(from_fn_with_state(app.clone(), guard::check_rate))
        .route_layer(map_response(add_security_headers))
}

async fn add_security_headers(response: Response) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, response)
}
