//! The frame queue of one stream. Its sender never blocks on a slow receiver.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::body::Bytes;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const MAX_BACKLOG_BYTES: usize = 16 << 20;

pub struct FrameSender {
    queue: UnboundedSender<Bytes>,
    backlog: Arc<AtomicUsize>,
}

/// The body of the stream. It ends when its sender is dropped.
pub struct FrameReceiver {
    queue: UnboundedReceiver<Bytes>,
    backlog: Arc<AtomicUsize>,
}

impl FrameSender {
    pub fn open() -> (Self, FrameReceiver) {
        let (sender, receiver) = unbounded_channel();
        let backlog = Arc::<AtomicUsize>::default();
        let frames = FrameReceiver {
            queue: receiver,
            backlog: backlog.clone(),
        };
        let queue = sender;
        (Self { queue, backlog }, frames)
    }

    /// Queues `frame`. Returns false if the receiver is gone or its backlog exceeds
    /// `MAX_BACKLOG_BYTES`.
    pub fn send(&self, frame: Bytes) -> bool {
        let waiting = self.backlog.fetch_add(frame.len(), Relaxed);
        self.queue.send(frame).is_ok() && waiting <= MAX_BACKLOG_BYTES
    }

    pub async fn closed(&self) {
        self.queue.closed().await;
    }
}

impl FrameReceiver {
    pub async fn next(&mut self) -> Option<Bytes> {
        let frame = self.queue.recv().await?;
        self.backlog.fetch_sub(frame.len(), Relaxed);
        Some(frame)
    }
}
