//! The HTML document that signed-in pages share with the sign-in page.

use maud::{DOCTYPE, Html, html};

pub fn document(title: &str, body: Html) -> Html {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Sago inbox" }
                link rel="stylesheet" href="inbox.css";
            }
            body { (body) }
        }
    }
}

pub fn brand() -> Html {
    html! { p.brand { span.pearl {} "Sago inbox" } }
}
