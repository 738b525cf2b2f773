//! Signed links to `/docs/` pages, for a server that requires sign-in: a browser sends no bearer
//! token when it follows a link.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::keys::{self, Keys};

const PURPOSE: &str = "docs";
const PASS_QUERY: &str = "?pass=";

pub struct LinkSigner {
    keys: Arc<Keys>,
    lifetime_seconds: u32,
}

impl LinkSigner {
    pub fn new(keys: Arc<Keys>, lifetime_seconds: u32) -> Self {
        Self {
            keys,
            lifetime_seconds,
        }
    }

    /// The expiry of a link that is signed now.
    pub fn compute_expiry(&self) -> i64 {
        keys::compute_expiry(self.lifetime_seconds)
    }

    /// Returns the expiry of `pass` if it is valid for the page at `path`.
    pub fn verify_pass(&self, path: &str, pass: &str) -> Option<i64> {
        self.keys.verify_pass(PURPOSE, path, pass)
    }

    /// Applies [`Self::sign_links`] to each of `texts` in place, with the full lifetime.
    pub fn sign_all<'a>(&self, texts: impl Iterator<Item = &'a mut String>, base_url: &str) {
        for text in texts {
            *text = self.sign_links(text, base_url, self.compute_expiry());
        }
    }

    /// Gives each URL under `{base_url}/docs/` in `text` a new pass, in place of any that it has.
    pub fn sign_links(&self, text: &str, base_url: &str, expiry: i64) -> String {
        let prefix = format!("{base_url}/docs/");
        let (mut signed, mut rest) = (String::new(), text);
        while let Some((before, url)) = rest.split_once(&prefix) {
            let (path, after_path) = split_url_segment(url);
            rest = match after_path.strip_prefix(PASS_QUERY) {
                Some(old_pass) => split_url_segment(old_pass).1,
                None => after_path,
            };
            let page = percent_decode_str(path).decode_utf8_lossy();
            let pass = self.keys.issue_pass(PURPOSE, &page, expiry);
            signed.extend([before, &prefix, path, PASS_QUERY, &pass]);
        }
        signed + rest
    }
}

/// Splits `text` after the percent-encoded path or the pass that it begins with, less a full stop.
fn split_url_segment(text: &str) -> (&str, &str) {
    let is_end = |c: char| !c.is_ascii_alphanumeric() && !"/.-_%".contains(c);
    let segment = text.split(is_end).next().unwrap_or_default();
    text.split_at(segment.trim_end_matches('.').len())
}
