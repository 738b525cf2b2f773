//! Finds the widget's files for the binary to embed, and builds them for an install.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

/// What Cargo tells this script about the server's build. None of it is meant for the widget's.
const OUTER_BUILD: [&str; 6] = [
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_FEATURE_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed=SAGO_WIDGET_DIR");
    match widget(&path_from("CARGO_MANIFEST_DIR").join("../..")) {
        Ok(directory) => {
            println!("cargo::rerun-if-changed={}", directory.display());
            println!(
                "cargo::rustc-env=SAGO_EMBEDDED_WIDGET={}",
                directory.display()
            );
            ExitCode::SUCCESS
        }
        Err(problem) => {
            println!("cargo::error={problem}");
            ExitCode::FAILURE
        }
    }
}

fn widget(root: &Path) -> Result<PathBuf, String> {
    if let Some(given) = env::var_os("SAGO_WIDGET_DIR") {
        let directory = root.join(&given);
        return match directory.join("sago.js").exists() {
            true => Ok(directory),
            false => Err(format!(
                "SAGO_WIDGET_DIR is {}, which has no sago.js. Give the absolute path of a built dist/.",
                given.display()
            )),
        };
    }
    let dist = root.join("dist");
    // Cargo marks the checkouts that it makes for `install --git`.
    let is_install =
        root.join(".cargo-ok").exists() || env::var("PROFILE").is_ok_and(|p| p == "release");
    // Only a release build of the widget is precompressed.
    if is_install && !dist.join("sago.js.br").exists() {
        make_dist(root).map_err(|cause| {
            format!(
                "cannot build the widget: {cause}. It needs make, bash, rustup and Node 26 or later. \
                 To embed one that is already built, set SAGO_WIDGET_DIR to its folder."
            )
        })?;
    }
    // A debug build embeds what is there, even nothing, so that it stays quick.
    fs::create_dir_all(&dist).map_err(|error| format!("cannot create dist/: {error}"))?;
    Ok(dist)
}

fn make_dist(root: &Path) -> Result<(), String> {
    let mut make = Command::new("make");
    make.arg("dist").current_dir(root).stdout(io::stderr());
    // The outer build holds the lock on its own target directory.
    make.env("CARGO_TARGET_DIR", path_from("OUT_DIR").join("widget"));
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if OUTER_BUILD.iter().any(|start| text.starts_with(start)) {
            make.env_remove(name);
        }
    }
    match make.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err("`make dist` failed, and its output below says why".into()),
        Err(error) => Err(format!("`make` did not start ({error})")),
    }
}

fn path_from(variable: &str) -> PathBuf {
    env::var_os(variable).expect("Cargo sets it").into()
}
