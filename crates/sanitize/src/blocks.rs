//! Raw tags can pair up across Markdown, so the two are sanitized together.

use sago_markdown::{Element, MAX_DEPTH, Token};

use crate::clean::clean;

/// Replaces each stretch of whole blocks that holds raw HTML by what is safe of it.
///
/// Also returns what the first `cut` tokens have become, unless such a stretch goes on past them.
pub fn sanitize_blocks(tokens: Vec<Token>, cut: usize) -> (Vec<Token>, Option<usize>) {
    let (mut out, mut stretch, mut new_cut) = (Vec::new(), Vec::new(), None);
    let (mut depth, mut open_tags) = (0, 0);
    let end_stretch = |stretch: &mut Vec<Token>, out: &mut Vec<Token>| {
        let mut tokens = std::mem::take(stretch);
        if tokens.iter().any(Token::is_html) {
            tokens = flatten_deep(clean(&serialize(&tokens)));
        }
        out.append(&mut tokens);
    };
    for (index, token) in tokens.into_iter().enumerate() {
        if depth == 0 && open_tags == 0 {
            end_stretch(&mut stretch, &mut out);
            if index == cut {
                new_cut = Some(out.len());
            }
        }
        match &token {
            Token::Open(_) => depth += 1,
            Token::Close => depth -= 1,
            Token::Html(html) => open_tags = (open_tags + tag_balance(html)).max(0),
            Token::Text(_) => {}
        }
        stretch.push(token);
    }
    end_stretch(&mut stretch, &mut out);
    (out, new_cut)
}

/// Start tags less end tags. It decides only how much is sanitized at once, never what is safe.
fn tag_balance(html: &str) -> isize {
    let tags = html.split('<').skip(1).map(|tag| {
        let name = &tag[..tag.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        let opens = !name.is_empty() && !Element::is_void(&name.to_ascii_lowercase());
        isize::from(opens) - isize::from(tag.starts_with('/'))
    });
    tags.sum()
}

fn flatten_deep(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut depth = 0;
    tokens.retain(|token| {
        depth += usize::from(matches!(token, Token::Open(_)));
        let keep = depth <= MAX_DEPTH || matches!(token, Token::Text(_));
        depth -= usize::from(matches!(token, Token::Close));
        keep
    });
    tokens
}

fn serialize(tokens: &[Token]) -> String {
    let (mut html, mut open) = (String::new(), Vec::new());
    for token in tokens {
        match token {
            Token::Open(element) => {
                html.extend(["<", &element.name, " "]);
                for (name, value) in &element.attributes {
                    html.extend([name, "=", "\""]);
                    escape(value, &mut html);
                    html.push('"');
                }
                html.push('>');
                open.push(&*element.name);
            }
            Token::Close => {
                if let Some(name) = open.pop().filter(|name| !Element::is_void(name)) {
                    html.extend(["</", name, ">"]);
                }
            }
            Token::Text(text) => escape(text, &mut html),
            Token::Html(raw) => html.push_str(raw),
        }
    }
    html
}

fn escape(text: &str, html: &mut String) {
    for c in text.chars() {
        match c {
            '<' => html.push_str("&lt;"),
            '&' => html.push_str("&amp;"),
            '"' => html.push_str("&quot;"),
            _ => html.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_past_the_depth_limit_go_and_their_text_stays() {
        for depth in [64, 65] {
            let (tokens, _) = sanitize_blocks(vec![Token::Html("<div>".repeat(depth) + "a")], 0);
            assert_eq!(tokens.len(), 2 * 64 + 1);
            assert_eq!(tokens[64], Token::Text("a".into()));
        }
    }
}
