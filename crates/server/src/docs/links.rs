//! Resolves the URLs of pages, for sources and for the links inside pages.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use url::Url;

use super::format::Format;
use super::index::Index;
use super::markdown::{anchor, parser};
use super::slug::{slug, without_index};

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');
const SCHEMES: [&str; 5] = ["http", "https", "mailto", "tel", "sms"];

/// The directory's pages, and where they are published.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub index: &'a Index,
    /// This server, which shows the pages that nobody else does.
    pub base_url: &'a str,
    pub template: Option<&'a str>,
}

/// Where one page is.
pub struct PageLocation<'a> {
    site: Site<'a>,
    /// Inside the directory, percent-encoded.
    path: String,
    /// On the site. Without it, this server shows the page.
    published: Option<String>,
}

impl<'a> Site<'a> {
    pub fn locate_page(self, path: &str, own_url: Option<String>) -> PageLocation<'a> {
        let path = utf8_percent_encode(path, PATH).to_string();
        let by_template = || {
            Some(
                self.template?
                    .replace("{slug}", slug(&path))
                    .replace("{path}", &path),
            )
        };
        PageLocation {
            site: self,
            published: own_url.or_else(by_template),
            path,
        }
    }

    fn find(self, target: &str) -> Option<PageLocation<'a>> {
        let target = percent_decode_str(target.trim_matches('/')).decode_utf8_lossy();
        // `sub/index` names a page whose slug is `sub`.
        let found = self.index.linked_page(&target, without_index(&target));
        let (path, own_url) = found.ok()??;
        Some(self.locate_page(&path, own_url))
    }
}

impl PageLocation<'_> {
    pub fn url(&self) -> String {
        let shown_here = || format!("{}/docs/{}", self.site.base_url, self.path);
        self.published.clone().unwrap_or_else(shown_here)
    }

    pub fn url_of_heading(&self, heading: &str) -> String {
        format!(
            "{}#{}",
            self.url(),
            utf8_percent_encode(&anchor(heading), PATH)
        )
    }

    /// Parses some of this page. A link or image that would lead nowhere leaves only its text.
    pub fn parse_with_links<'m>(&self, markdown: &'m str) -> impl Iterator<Item = Event<'m>> {
        let mut open_links = Vec::new();
        parser(markdown).filter_map(move |mut event| {
            let is_image = matches!(event, Event::Start(Tag::Image { .. }));
            let is_valid = match &mut event {
                Event::Start(
                    Tag::Link {
                        link_type,
                        dest_url,
                        ..
                    }
                    | Tag::Image {
                        link_type,
                        dest_url,
                        ..
                    },
                ) => {
                    let is_whole = *link_type == LinkType::Email
                        || (is_image && dest_url.starts_with("data:image/"));
                    let is_valid = is_whole
                        || self
                            .resolve(dest_url)
                            .map(|url| *dest_url = url.into())
                            .is_some();
                    open_links.push(is_valid);
                    is_valid
                }
                Event::End(TagEnd::Link | TagEnd::Image) => open_links.pop() == Some(true),
                _ => true,
            };
            is_valid.then_some(event)
        })
    }

    fn resolve(&self, link: &str) -> Option<String> {
        if link.starts_with('#') {
            return Some(self.url() + link);
        }
        // The directory gets a name here, so that a link which climbs out of it shows.
        let here = Url::parse(&format!("https://docs.invalid/folder/{}", self.path)).ok()?;
        let target = here.join(link).ok()?;
        if target.origin() != here.origin() {
            return SCHEMES.contains(&target.scheme()).then(|| target.into());
        }
        let docs_path = match link.starts_with('/') {
            true => self.published.is_none().then(|| target.path()),
            false => target.path().strip_prefix("/folder/"),
        };
        if let Some(page) = docs_path.and_then(|path| self.site.find(path)) {
            let fragment = target.fragment().map(|name| format!("#{name}"));
            return Some(page.url() + &fragment.unwrap_or_default());
        }
        // A site has more than its docs, but it does not publish Markdown as it is.
        match Format::of(Path::new(target.path())) {
            Some(Format::Markdown) => None,
            _ => Some(
                Url::parse(self.published.as_ref()?)
                    .ok()?
                    .join(link)
                    .ok()?
                    .into(),
            ),
        }
    }
}
