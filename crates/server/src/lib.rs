//! A backend for the Sago chat widget.
//!
//! A request passes `guard`, and an `api` handler calls a service: `turn`, `tickets` or `forms`. A
//! turn runs an `agent`, reduces its AG-UI events to an answer, streams the answer to its
//! subscribers, and persists it in the `store`.

mod agent;
mod api;
mod app;
mod clock;
mod config;
mod connections;
mod docs;
mod error;
mod file_links;
mod forms;
mod guard;
mod handoff;
mod inbox;
mod keys;
mod outbound;
mod serve;
mod store;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod tickets;
mod turn;
mod webhook;
mod widget;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;

use crate::app::App;
use crate::config::{Config, HttpUrl};
use crate::widget::Widget;

/// The command-line options of `sago-server`.
#[derive(Parser)]
#[command(version, about, long_about = None)]
pub struct Options {
    /// The address to listen on. Port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    pub listen: String,
    /// The directory for the database and the server's keys
    #[arg(long, value_name = "DIR", default_value = "data")]
    pub data: PathBuf,
    /// A directory of Markdown, text and HTML to answer from
    #[arg(long, value_name = "DIR")]
    pub docs: Option<PathBuf>,
    /// The settings: agents, origins, the ticket form, limits [default: sago.toml, if it exists]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Serve the widget from this directory instead of the built-in copy
    #[arg(long, value_name = "DIR")]
    pub widget: Option<PathBuf>,
}

/// Starts the server, and returns once it has shut down after SIGTERM or Ctrl-C.
pub async fn run(options: Options) -> anyhow::Result<()> {
    let default_path = Path::new("sago.toml");
    let config = options
        .config
        .or_else(|| default_path.exists().then(|| default_path.into()))
        .as_deref()
        .map(Config::load)
        .transpose()?;
    let config = config.unwrap_or_default();
    let data = &options.data;
    let _lock =
        lock_data_directory(data).with_context(|| format!("cannot use {}", data.display()))?;
    // Each streaming answer holds two sockets, and 1,024 is a common default.
    let _ = rlimit::increase_nofile_limit(65_536);
    let listener = connections::bind(&options.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", options.listen))?;
    let url = format!("http://{}", listener.local_addr()?);

    let base_url = config
        .public_url
        .as_ref()
        .map_or(&*url, HttpUrl::base)
        .to_owned();
    let widget = options.widget.map_or(Widget::Embedded, Widget::Directory);
    let app = App::open(config, data, options.docs, widget, &base_url)?;
    if app.widget.read("sago.js").await.is_none() {
        tracing::warn!(
            "there is no widget to serve: run `make dist` and build again, or pass --widget"
        );
    }

    let shutdown = serve::listen_for_shutdown()?;
    let token = data.join(keys::INBOX_TOKEN_FILE);
    println!(
        "listening on {url}\n  demo:  {base_url}/\n  inbox: {base_url}/inbox (its token is in {})",
        token.display(),
    );
    serve::serve_until(shutdown, listener, app).await;
    Ok(())
}

/// Locks the data directory. A second server would mark the first one's running answers as failed.
fn lock_data_directory(data: &Path) -> anyhow::Result<fs::File> {
    fs::create_dir_all(data)?;
    let file = keys::open_private_file(&data.join("lock"))?;
    file.try_lock().context("another sago-server has it")?;
    Ok(file)
}
