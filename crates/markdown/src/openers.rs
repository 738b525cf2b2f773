//! The markers in a block's text that later text could still close.

use std::ops::Range;

#[derive(Default)]
pub struct Openers {
    /// Runs of `*`, `_` or `~`.
    pub emphasis: Vec<Range<usize>>,
    /// Each `[` with no `]`, or whose `]` may be followed by an address.
    pub brackets: Vec<usize>,
    /// The last such `]`.
    pub label_end: Option<usize>,
    /// The first run of backticks.
    pub code: Option<Range<usize>>,
    /// The last `<` that may begin a tag or an address.
    pub angle: Option<usize>,
    pipe: bool,
}

impl Openers {
    pub fn is_empty(&self) -> bool {
        self.emphasis.is_empty()
            && self.brackets.is_empty()
            && self.code.is_none()
            && self.angle.is_none()
            && !self.pipe
    }

    /// Takes note of a stretch of `text` that the parser left as it is.
    pub fn scan(&mut self, text: &str, range: Range<usize>) {
        let bytes = text.as_bytes();
        for at in range {
            let byte = bytes[at];
            if !matches!(byte, b'*' | b'_' | b'~' | b'`' | b'[' | b']' | b'<' | b'|')
                || is_escaped(bytes, at)
            {
                continue;
            }
            let next = bytes.get(at + 1).copied();
            match byte {
                b'[' => self.brackets.push(at),
                b']' if matches!(next, None | Some(b'(')) => self.label_end = Some(at),
                b']' => drop(self.brackets.pop()),
                b'<' if next.is_none_or(|next| !next.is_ascii_whitespace()) => {
                    self.angle = Some(at)
                }
                b'<' => {}
                b'|' => self.pipe = true,
                b'`' => match &mut self.code {
                    Some(run) if run.end == at => run.end += 1,
                    Some(_) => {}
                    None => self.code = Some(at..at + 1),
                },
                _ => self.scan_emphasis(text, at),
            }
        }
    }

    fn scan_emphasis(&mut self, text: &str, at: usize) {
        let bytes = text.as_bytes();
        match self.emphasis.last_mut() {
            Some(run) if run.end == at && bytes[run.start] == bytes[at] => run.end += 1,
            _ if bytes[at] == b'_' && text[..at].ends_with(char::is_alphanumeric) => return,
            _ => self.emphasis.push(at..at + 1),
        }
        if text[at + 1..].starts_with(char::is_whitespace) {
            self.emphasis.pop();
        }
    }

    /// Emphasis cannot reach out of the element that began at `start` and has now ended.
    pub fn leave(&mut self, start: usize) {
        while self.emphasis.pop_if(|run| run.start >= start).is_some() {}
    }
}

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at]
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'\\')
        .count()
        % 2
        == 1
}
