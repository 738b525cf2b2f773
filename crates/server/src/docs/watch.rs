//! Follows the directory by looking at it again and again. Unlike the system's change events, that
//! works on network and container mounts, and when a deploy swaps a link.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::Docs;
use super::format::Format;
use super::index::Entry;
use super::page::{Page, PageVersion};
use crate::clock;

/// How many pages are indexed under one hold of the lock.
const BATCH: usize = 50;

/// What shows that a file has changed.
type FileVersion = (Option<SystemTime>, u64);

struct Watcher {
    docs: Arc<Docs>,
    directory: PathBuf,
    known: HashMap<PathBuf, FileVersion>,
    /// When a page must be read again, because one of its dates publishes or withdraws it.
    recheck_times: HashMap<PathBuf, i64>,
    /// Each is logged once.
    complaints: HashSet<String>,
}

/// Returns once the directory is indexed.
pub fn watch_directory(docs: Arc<Docs>, directory: PathBuf) {
    let mut watcher = Watcher {
        docs,
        directory,
        known: HashMap::new(),
        recheck_times: HashMap::new(),
        complaints: HashSet::new(),
    };
    let files = watcher.scan();
    watcher.apply(files);
    if let Err(error) = watcher.docs.index().optimize() {
        tracing::error!("docs: {error}");
    }
    std::thread::spawn(move || {
        loop {
            let started = Instant::now();
            let files = watcher.scan();
            let cost = started.elapsed();
            watcher.apply(files);
            // A large directory is looked at less often, so that this takes 1% of a core at most.
            std::thread::sleep((cost * 100).clamp(Duration::from_secs(1), Duration::from_secs(30)));
        }
    });
}

impl Watcher {
    fn scan(&mut self) -> HashMap<PathBuf, FileVersion> {
        // Resolved for each scan, since a deploy may replace a link to the directory.
        let root = self
            .directory
            .canonicalize()
            .unwrap_or_else(|_| self.directory.clone());
        let mut problems = Vec::new();
        let is_included = |entry: &DirEntry| {
            if is_ignored(entry.file_name()) {
                return false;
            }
            let is_inside = !entry.path_is_symlink()
                || (entry.path().canonicalize()).is_ok_and(|target| target.starts_with(&root));
            if !is_inside {
                let name = entry.path().display();
                problems.push(format!(
                    "skipped {name}: it is a link to outside the docs directory"
                ));
            }
            is_inside
        };
        let walk = WalkDir::new(&self.directory)
            .min_depth(1)
            .follow_links(true);
        let entries: Vec<_> = walk.into_iter().filter_entry(is_included).collect();
        let mut files = HashMap::new();
        for entry in entries {
            let found = entry.and_then(|entry| Ok((entry.metadata()?, entry.path().to_owned())));
            match found {
                Ok((metadata, path)) if metadata.is_file() => {
                    files.insert(path, (metadata.modified().ok(), metadata.len()));
                }
                Err(error) => problems.push(error.to_string()),
                _ => {}
            }
        }
        for problem in problems {
            if self.complaints.insert(problem.clone()) {
                tracing::warn!("docs: {problem}");
            }
        }
        files
    }

    fn apply(&mut self, files: HashMap<PathBuf, FileVersion>) {
        let removed = self.known.keys().filter(|path| !files.contains_key(*path));
        let now = clock::now();
        let edited = files.iter().filter(|&(path, stamp)| {
            self.known.get(path) != Some(stamp)
                || self
                    .recheck_times
                    .get(path)
                    .is_some_and(|&time| time <= now)
        });
        let mut changed: Vec<_> = removed
            .chain(edited.map(|(path, _)| path))
            .cloned()
            .collect();
        changed.sort();

        let mut indexed = 0;
        for batch in changed.chunks(BATCH) {
            let change = |path: &PathBuf| {
                let version = files.contains_key(path).then(|| read(path)).flatten();
                let PageVersion { page, valid_until } = version.unwrap_or_default();
                match valid_until {
                    Some(time) => self.recheck_times.insert(path.clone(), time),
                    None => self.recheck_times.remove(path),
                };
                let entry = page.map(Entry::from);
                indexed += usize::from(entry.is_some());
                (self.get_relative_path(path), entry)
            };
            let changes = batch.iter().map(change).collect();
            if let Err(error) = self.docs.index().update(changes) {
                tracing::error!("docs: cannot update the index: {error}");
            }
        }
        if indexed > 0 {
            tracing::info!("docs: pages indexed: {indexed}");
        }
        self.known = files;
    }

    /// The path inside the directory, with forward slashes.
    fn get_relative_path(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.directory).unwrap_or(path).iter();
        parts
            .map(OsStr::to_string_lossy)
            .collect::<Vec<_>>()
            .join("/")
    }
}

/// Hidden files, dependencies, and Jekyll's directory of unpublished posts.
fn is_ignored(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules" || name == "_drafts"
}

fn read(path: &Path) -> Option<PageVersion> {
    let name = path.display();
    let Some(format) = Format::of(path) else {
        let kind = mime_guess::from_path(path).first_or_octet_stream();
        let is_asset = matches!(kind.type_().as_str(), "image" | "video" | "font")
            || matches!(kind.subtype().as_str(), "css" | "javascript");
        if !is_asset {
            tracing::warn!("docs: skipped {name}: only Markdown, text and HTML are read");
        }
        return None;
    };
    let page = Page::read(path, format);
    page.inspect_err(|error| tracing::warn!("docs: skipped {name}: {error}"))
        .ok()
}
