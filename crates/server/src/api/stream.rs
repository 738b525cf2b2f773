use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::response::{IntoResponse, Response};
use futures_util::stream::unfold;

use crate::clock::IdleTimeout;
use crate::turn::frame_queue::FrameReceiver;

const HEARTBEAT: Duration = Duration::from_secs(15);

/// Server-sent events, from frames that were encoded once for all their listeners.
pub struct EventStream(pub FrameReceiver);

impl IntoResponse for EventStream {
    fn into_response(self) -> Response {
        let frames = unfold(
            (self.0, IdleTimeout::new(HEARTBEAT)),
            |(mut frames, mut idle_timeout)| async {
                let next = idle_timeout.wait(frames.next()).await;
                let frame = next.unwrap_or(Some(Bytes::from_static(b": heartbeat\n\n")))?;
                Some((Ok::<_, Infallible>(frame), (frames, idle_timeout)))
            },
        );
        let headers = [
            ("content-type", "text/event-stream"),
            ("cache-control", "no-cache, no-transform"),
            ("x-accel-buffering", "no"),
        ];
        (headers, Body::from_stream(frames)).into_response()
    }
}
