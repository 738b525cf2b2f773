use std::process::ExitCode;

use clap::Parser;
use sago_server::Options;

#[tokio::main]
async fn main() -> ExitCode {
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr);
    log.with_target(false).init();
    match sago_server::run(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("sago-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}
