//! The docs directory: read, kept up to date, searched and shown.

mod comments;
mod depth;
mod format;
mod front_matter;
mod hit;
mod html;
mod index;
mod layout;
mod links;
mod liquid;
mod markdown;
mod page;
mod passages;
mod publication;
mod search;
mod signing;
mod slug;
mod terms;
#[cfg(test)]
mod tests;
mod view;
mod watch;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use anyhow::Context;
use tokio::sync::oneshot;

pub use hit::{Hit, sources};
use index::Index;
use links::Site;
pub use markdown::{parser, write};
pub use signing::LinkSigner;
pub use view::show;

pub struct Docs {
    index: Mutex<Index>,
    /// `docs_url`: where the site publishes these pages.
    template: Option<String>,
    has_directory: bool,
    /// Set if `/docs/` is only for signed-in visitors.
    pub link_signer: Option<LinkSigner>,
    searches: mpsc::Sender<Search>,
}

struct Search {
    terms: Vec<terms::Term>,
    base_url: String,
    reply: oneshot::Sender<Vec<Hit>>,
}

impl Docs {
    /// Reads the whole directory, then keeps following it.
    pub fn open(
        directory: Option<PathBuf>,
        template: Option<String>,
        link_signer: Option<LinkSigner>,
    ) -> anyhow::Result<Arc<Self>> {
        let index = Mutex::new(Index::new().context("cannot create the search index")?);
        let (searches, queue) = mpsc::channel();
        let docs = Arc::new(Self {
            searches,
            index,
            template,
            link_signer,
            has_directory: directory.is_some(),
        });
        if let Some(directory) = directory {
            let listing = std::fs::read_dir(&directory);
            listing.with_context(|| format!("cannot read the docs in {}", directory.display()))?;
            watch::watch_directory(docs.clone(), directory);
        }
        let searcher = docs.clone();
        std::thread::spawn(move || searcher.serve(queue));
        Ok(docs)
    }

    pub fn has_directory(&self) -> bool {
        self.has_directory
    }

    /// The best passages for any text. `base_url` is where the visitor reaches this server.
    pub async fn search(&self, question: &str, base_url: &str) -> Vec<Hit> {
        let (reply, hits) = oneshot::channel();
        let _ = self.searches.send(Search {
            terms: terms::extract_from_question(question),
            base_url: base_url.to_owned(),
            reply,
        });
        let mut hits = hits.await.unwrap_or_default();
        if let Some(signer) = &self.link_signer {
            for hit in &mut hits {
                signer.sign_all(
                    [&mut hit.markdown].into_iter().chain(&mut hit.source.url),
                    base_url,
                );
            }
        }
        hits
    }

    /// One thread takes the searches back to back, so a burst of them never holds up a stream.
    fn serve(&self, searches: mpsc::Receiver<Search>) {
        for search in searches {
            let index = self.index();
            let found = index.search(&search.terms);
            let found = found.inspect_err(|error| tracing::error!("docs search: {error}"));
            let site = self.site(&index, &search.base_url);
            let hits = found.into_iter().flatten().map(|it| Hit::new(site, it));
            let _ = search.reply.send(hits.collect());
        }
    }

    fn site<'a>(&'a self, index: &'a Index, base_url: &'a str) -> Site<'a> {
        Site {
            index,
            base_url,
            template: self.template.as_deref(),
        }
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
