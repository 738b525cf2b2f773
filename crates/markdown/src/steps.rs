//! Tokens as one string, for the trip to the sanitizer's wasm module and back.
//!
//! Each step ends with a NUL, which no token holds: `<name` opens an element, `@name=value` is an attribute of it,
//! `'text` is text, `!html` is raw HTML, and `/` closes an element. `|` marks a place between two tokens.

use crate::token::{Element, Token};

pub fn encode(tokens: &[Token], place: Option<usize>) -> String {
    let mut steps = String::new();
    let mut step = |parts: &[&str]| {
        parts.iter().for_each(|part| steps.push_str(part));
        steps.push('\0');
    };
    for (index, token) in tokens.iter().enumerate() {
        if place == Some(index) {
            step(&["|"]);
        }
        match token {
            Token::Open(element) => {
                step(&["<", &element.name]);
                for (name, value) in &element.attributes {
                    step(&["@", name, "=", value]);
                }
            }
            Token::Text(text) => step(&["'", text]),
            Token::Html(html) => step(&["!", html]),
            Token::Close => step(&["/"]),
        }
    }
    steps
}

pub fn decode(steps: &str) -> (Vec<Token>, Option<usize>) {
    let (mut tokens, mut place) = (Vec::new(), None);
    for step in steps.split('\0') {
        let rest = step.get(1..).unwrap_or_default().to_owned();
        let token = match (step.bytes().next(), tokens.last_mut()) {
            (Some(b'<'), _) => Token::Open(Element {
                name: rest.into(),
                attributes: Vec::new(),
            }),
            (Some(b'\''), _) => Token::Text(rest),
            (Some(b'!'), _) => Token::Html(rest),
            (Some(b'/'), _) => Token::Close,
            (Some(b'@'), Some(Token::Open(element))) => {
                let (name, value) = rest.split_once('=').unwrap_or_default();
                element
                    .attributes
                    .push((name.to_owned().into(), value.into()));
                continue;
            }
            (Some(b'|'), _) => {
                place = Some(tokens.len());
                continue;
            }
            _ => continue,
        };
        tokens.push(token);
    }
    (tokens, place)
}
