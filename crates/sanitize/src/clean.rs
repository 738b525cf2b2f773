//! ammonia's rules, and its output as a tree. Trusted Types bar the page from parsing HTML itself.

use std::cell::RefCell;
use std::sync::LazyLock;

use ammonia::Builder;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer,
};
use sago_markdown::{Element, Token as Step};

/// Building a tree takes time in proportion to its depth, for each tag. Deeper HTML shows as text.
const MAX_DEPTH: usize = 128;

static RULES: LazyLock<Builder> = LazyLock::new(|| {
    let mut rules = Builder::default();
    rules
        .rm_tags(["area", "map"])
        .add_tags(["input", "tfoot"])
        .add_generic_attributes(["dir"])
        .add_tag_attributes("input", ["checked"])
        .add_tag_attributes("details", ["open"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "disabled")
        .url_schemes(["http", "https", "mailto", "tel"].into())
        .link_rel(None)
        // The renderer's own classes pass. Any other could borrow the look of the widget's controls.
        .add_allowed_classes("div", ["ago-code", "ago-table"])
        .add_allowed_classes("span", ["ago-run"])
        .add_allowed_classes("li", ["ago-task"])
        .add_tag_attributes("code", ["class"])
        .attribute_filter(|element, attribute, value| {
            let is_language =
                value.starts_with("language-") && !value.contains(char::is_whitespace);
            ((element, attribute) != ("code", "class") || is_language).then(|| value.into())
        });
    rules
});

pub fn clean(html: &str) -> Vec<Step> {
    if is_too_deep(html) {
        return vec![
            Step::Open(Element::new("p")),
            Step::Text(html.into()),
            Step::Close,
        ];
    }
    let mut tree = Vec::new();
    for token in tokenize(&RULES.clean(html).to_string()) {
        match (token, tree.last_mut()) {
            (Token::CharacterTokens(more), Some(Step::Text(text))) => text.push_str(&more),
            (Token::CharacterTokens(text), _) => tree.push(Step::Text(text.into())),
            (Token::TagToken(tag), _) if tag.kind == TagKind::StartTag => {
                tree.push(Step::Open(element(&tag)));
                tree.extend(Element::is_void(&tag.name).then_some(Step::Close));
            }
            (Token::TagToken(_), _) => tree.push(Step::Close),
            _ => {}
        }
    }
    tree
}

fn element(tag: &Tag) -> Element {
    let attributes = tag
        .attrs
        .iter()
        .map(|it| (it.name.local.to_string().into(), it.value.to_string()));
    Element {
        name: tag.name.to_string().into(),
        attributes: attributes.collect(),
    }
}

fn is_too_deep(html: &str) -> bool {
    let mut open = Vec::new();
    tokenize(html).into_iter().any(|token| {
        let Token::TagToken(tag) = token else {
            return false;
        };
        let closes_itself =
            Element::is_void(&tag.name) || matches!(&*tag.name, "p" | "li" | "tr" | "td" | "th");
        if tag.kind == TagKind::EndTag {
            open.pop_if(|name| *name == tag.name);
        } else if !closes_itself {
            open.push(tag.name);
        }
        open.len() > MAX_DEPTH
    })
}

fn tokenize(html: &str) -> Vec<Token> {
    struct Collector(RefCell<Vec<Token>>);

    impl TokenSink for Collector {
        type Handle = ();

        fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
            self.0.borrow_mut().push(token);
            TokenSinkResult::Continue
        }
    }

    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Collector(RefCell::default()), Default::default());
    _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.0.into_inner()
}

#[cfg(test)]
mod tests {
    fn steps(html: &str) -> String {
        sago_markdown::steps::encode(&super::clean(html), None).replace('\0', " ")
    }

    #[test]
    fn keeps_formatting_as_a_balanced_tree() {
        assert_eq!(
            steps("<b>a &amp; <i>b<br>c"),
            "<b 'a &  <i 'b <br / 'c / / "
        );
    }

    #[test]
    fn drops_scripts_handlers_styles_and_foreign_classes() {
        let html = r#"<script>x()</script><a href="javascript:x()" onclick="x()" style="top:0" id="a">a</a>"#;
        assert_eq!(steps(html), "<a 'a / ");
        assert_eq!(
            steps(r#"<code class="language-js ago-send">a</code>"#),
            "<code 'a / "
        );
    }

    #[test]
    fn any_input_becomes_a_disabled_checkbox() {
        let input = steps(r#"<input type="password" name="p">"#);
        assert!(
            input.contains("@type=checkbox")
                && input.contains("@disabled")
                && !input.contains("password")
        );
    }

    #[test]
    fn very_deep_html_is_text() {
        assert!(steps(&"<div></x>".repeat(128)).starts_with("<div <div"));
        assert!(steps(&"<div></x>".repeat(129)).starts_with("<p '<div>"));
    }
}
