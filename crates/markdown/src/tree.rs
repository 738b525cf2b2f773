//! The tree as it is shown, and the edits that bring it up to date.

use crate::token::{Element, Token};

/// Names a node. The root is 0, and the numbers of removed nodes are used again.
pub type NodeId = usize;

/// A change to the tree. Nodes are only ever added after their siblings, and text only changes at its end.
#[derive(Debug)]
pub enum Edit<'a> {
    AppendElement {
        parent: NodeId,
        id: NodeId,
        element: &'a Element,
    },
    AppendText {
        parent: NodeId,
        id: NodeId,
        text: &'a str,
    },
    /// Takes `removed` off the end of a text node, then adds `added`.
    EditText {
        id: NodeId,
        removed: &'a str,
        added: &'a str,
    },
    /// Removes a node and all that is in it.
    Remove { id: NodeId },
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<(Token, NodeId)>,
    /// How many of the tokens are final, and the elements that are open after them.
    settled: usize,
    open: Vec<NodeId>,
    last_id: NodeId,
    free_ids: Vec<NodeId>,
}

impl Tree {
    /// Makes `tokens` all that follows the settled part, keeping each node that is still right.
    pub fn update(&mut self, tokens: Vec<Token>, apply: &mut dyn FnMut(Edit)) {
        let mut old = self.nodes.split_off(self.settled).into_iter().peekable();
        let mut open = self.open.clone();
        // How many of the open elements are new, and so have no old children.
        let mut fresh = 0;
        for token in tokens {
            let kept = old.next_if(|(shown, _)| fresh == 0 && can_become(shown, &token));
            if kept.is_none() && fresh == 0 {
                self.remove_siblings(&mut old, apply);
                old.next_if(|_| token == Token::Close);
            }
            let parent = open.last().copied().unwrap_or(0);
            let id = match (&token, &kept) {
                (Token::Close, _) => open.pop().unwrap_or(0),
                (_, Some((_, id))) => *id,
                (_, None) => self.new_id(),
            };
            match (&token, &kept) {
                (Token::Open(element), None) => {
                    fresh += 1;
                    apply(Edit::AppendElement {
                        parent,
                        id,
                        element,
                    });
                }
                (Token::Text(text), None) => apply(Edit::AppendText { parent, id, text }),
                (Token::Text(text), Some((Token::Text(shown), _))) if text != shown => {
                    let same = common_prefix(shown, text);
                    apply(Edit::EditText {
                        id,
                        removed: &shown[same..],
                        added: &text[same..],
                    });
                }
                (Token::Close, None) if fresh > 0 => fresh -= 1,
                _ => {}
            }
            if matches!(token, Token::Open(_)) {
                open.push(id);
            }
            self.nodes.push((token, id));
        }
        self.remove_siblings(&mut old, apply);
    }

    /// Declares the next `count` tokens final.
    pub fn settle(&mut self, count: usize) {
        for (token, id) in &self.nodes[self.settled..][..count] {
            match token {
                Token::Open(_) => self.open.push(*id),
                Token::Close => drop(self.open.pop()),
                _ => {}
            }
        }
        self.settled += count;
    }

    pub fn unsettle(&mut self) {
        self.settled = 0;
        self.open.clear();
    }

    fn new_id(&mut self) -> NodeId {
        self.free_ids.pop().unwrap_or_else(|| {
            self.last_id += 1;
            self.last_id
        })
    }

    fn remove_siblings(&mut self, old: &mut OldNodes, apply: &mut dyn FnMut(Edit)) {
        let mut depth = 0;
        while let Some((token, id)) = old.next_if(|(token, _)| depth > 0 || *token != Token::Close)
        {
            if token == Token::Close {
                depth -= 1;
                continue;
            }
            if depth == 0 {
                apply(Edit::Remove { id });
            }
            depth += usize::from(matches!(token, Token::Open(_)));
            self.free_ids.push(id);
        }
    }
}

type OldNodes = std::iter::Peekable<std::vec::IntoIter<(Token, NodeId)>>;

fn can_become(shown: &Token, wanted: &Token) -> bool {
    matches!((shown, wanted), (Token::Text(_), Token::Text(_))) || shown == wanted
}

fn common_prefix(a: &str, b: &str) -> usize {
    let mut length = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    while !a.is_char_boundary(length) {
        length -= 1;
    }
    length
}
