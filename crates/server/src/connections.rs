//! Accepts connections, and closes idle ones.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tower_http::timeout::RequestBodyTimeoutLayer;

pub async fn bind(address: &str) -> io::Result<TcpListener> {
    let address = tokio::net::lookup_host(address).await?.next();
    let address = address.ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until `closing`, then waits for the requests under way.
///
/// `idle_timeout` limits the wait for a request's headers, for each chunk of its body, and for the
/// peer to read each chunk of a response. `axum::serve` sets none of these limits.
pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    idle_timeout: Duration,
    closing: CancellationToken,
) {
    let routes = routes.layer(RequestBodyTimeoutLayer::new(idle_timeout));
    // Giving it a state builds each route now, and not again for each request.
    let routes = TowerToHyperService::new(routes.with_state::<()>(()));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(idle_timeout);
    let open = GracefulShutdown::new();

    while let Some((socket, peer)) = closing
        .run_until_cancelled(Listener::accept(&mut listener))
        .await
    {
        // A token is a small write that should leave at once.
        let _ = socket.set_nodelay(true);
        let mut socket = TimeoutWriter::new(socket);
        socket.set_timeout(Some(idle_timeout));
        let routes = routes.clone();
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        tokio::spawn(open.watch(http.serve_connection(TokioIo::new(Box::pin(socket)), service)));
    }
    drop(listener);
    open.shutdown().await;
}
