//! One file of the docs directory, whatever its format, as Markdown.

use std::io;
use std::path::Path;

use super::depth::{create_depth_error, is_too_deep};
use super::format::Format;
use super::front_matter::FrontMatter;
use super::markdown::{first_heading, from_text};
use super::publication::Publication;
use super::{comments, html};
use crate::config::HttpUrl;

const MAX_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Page {
    pub title: String,
    /// Where the page says that it is published.
    pub url: Option<String>,
    pub markdown: String,
}

/// What a file contributes to the docs at present.
#[derive(Default)]
pub struct PageVersion {
    /// `None` while the page is unpublished.
    pub page: Option<Page>,
    /// When one of the page's dates next publishes or withdraws it.
    pub valid_until: Option<i64>,
}

impl Page {
    pub fn read(path: &Path, format: Format) -> io::Result<PageVersion> {
        if path.metadata()?.len() > MAX_BYTES {
            return Err(io::Error::other("it is larger than 8 MiB"));
        }
        let text = crate::text::read(path)?;
        let (front, body) = FrontMatter::split(&text);
        let Publication {
            exclusion,
            valid_until,
        } = Publication::evaluate(&front.fields, path, crate::clock::now());
        if let Some(cause) = exclusion {
            tracing::info!("docs: skipped {}: {cause}", path.display());
            return Ok(PageVersion {
                page: None,
                valid_until,
            });
        }
        let has_front_matter = body.len() < text.len();
        let body = comments::strip(body, format, has_front_matter);
        if let Some(error) = front.error {
            let name = path.display();
            tracing::warn!("docs: the front matter of {name} is read line by line: {error}");
        }
        let of = |markdown| Self {
            markdown,
            ..Self::default()
        };
        let page = match format {
            Format::Markdown => of(body),
            Format::Text => of(from_text(&body)),
            Format::Html => {
                let html::HtmlPage {
                    title,
                    url,
                    markdown,
                } = html::read(&body)?;
                Self {
                    title,
                    url,
                    markdown,
                }
            }
        };
        if is_too_deep(&page.markdown) {
            return Err(create_depth_error());
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut titles = front.title.into_iter().chain([page.title]);
        let mut urls = front.url.into_iter().chain(page.url);
        let page = Some(Self {
            title: titles
                .find(|title| !title.trim().is_empty())
                .map(|title| title.trim().replace('\n', " "))
                .or_else(|| first_heading(&page.markdown))
                .unwrap_or(stem.replace(['-', '_'], " ")),
            url: urls.find(|url| HttpUrl::try_from(url.clone()).is_ok()),
            markdown: page.markdown,
        });
        Ok(PageVersion { page, valid_until })
    }
}
