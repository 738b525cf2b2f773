//! A page of rows, with its search box and its pager.

use maud::{Html, html};
use serde::Deserialize;

use super::layout::{link, list, page};
use super::section::{Section, SectionInfo};
use super::session::Operator;
use crate::error::Result;
use crate::store::{Db, Filter};

const PAGE_ROWS: usize = 50;

/// The query of a list.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    q: String,
    page: u32,
}

impl Listing {
    /// One row more than a page, which tells whether another follows.
    pub fn filter(&self) -> Filter {
        Filter {
            owner: None,
            search: self.q.trim().to_owned(),
            offset: i64::from(self.page) * PAGE_ROWS as i64,
            limit: PAGE_ROWS as i64 + 1,
        }
    }

    fn link(&self, page: u32) -> String {
        format!("{}&page={page}", link("", "q", &self.q))
    }

    pub async fn page<T: Send + 'static>(
        &self,
        operator: &Operator,
        section: Section,
        load: fn(&Db, &Filter) -> Result<Vec<T>>,
        row: fn(&T) -> Html,
    ) -> Result<Html> {
        let filter = self.filter();
        let store = &operator.store;
        // A search may read every message, which must not hold up the chat.
        let rows = match filter.search.is_empty() {
            true => store.run(move |db| load(db, &filter)).await?,
            false => store.snapshot(move |db| load(db, &filter)).await?,
        };
        let SectionInfo {
            name, when_empty, ..
        } = section.about();
        let content = html! {
            header.top {
                h1 { (name) }
                form role="search" { input type="search" name="q" value=(self.q) placeholder="Search" aria-label="Search"; }
                a.button href=(link(&format!("{}.csv", section.path()), "q", &self.q)) { "Export CSV" }
            }
            @if rows.is_empty() {
                div.card.empty {
                    (section.icon())
                    @if self.q.is_empty() { h2 { "Nothing yet" } p.quiet { (when_empty) } }
                    @else { h2 { "No match" } p.quiet { "Nothing here contains “" (self.q) "”." } }
                }
            } @else {
                (list(rows.iter().take(PAGE_ROWS).map(row)))
            }
            nav.pager aria-label="Pages" {
                @if self.page > 0 { a.button href=(self.link(self.page - 1)) { "Newer" } }
                @if rows.len() > PAGE_ROWS { a.button href=(self.link(self.page.saturating_add(1))) { "Older" } }
            }
        };
        page(operator, section, name, content).await
    }
}
