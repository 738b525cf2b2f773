//! Removes the `<think>` block with which some models open a reply.

/// Each opening tag with its closing tag.
const TAGS: [(&str, &str); 3] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
];

/// Gives the same text wherever the chunk boundaries are. A tag after the start of the answer is text.
#[derive(Default)]
pub struct ThinkFilter {
    state: State,
    /// The whitespace that opens the reply.
    indent: String,
    /// Text that may be the start of a tag.
    pending: String,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Start,
    Reasoning {
        closing_tag: &'static str,
    },
    AfterReasoning,
    Answer,
}

impl ThinkFilter {
    /// Returns the answer text that `chunk` completes.
    pub fn push_chunk(&mut self, chunk: String) -> String {
        match self.state {
            State::Answer => chunk,
            State::Start => {
                self.pending += &chunk;
                let indent_length = self.pending.len() - self.pending.trim_start().len();
                self.indent.extend(self.pending.drain(..indent_length));
                if let Some((opening_tag, closing_tag)) =
                    TAGS.iter().find(|(tag, _)| self.pending.starts_with(tag))
                {
                    return self.enter_state(State::Reasoning { closing_tag }, opening_tag.len());
                }
                match TAGS.iter().any(|(tag, _)| tag.starts_with(&self.pending)) {
                    true => String::new(),
                    false => self.flush_pending(),
                }
            }
            State::Reasoning { closing_tag } => {
                self.pending += &chunk;
                if let Some(index) = self.pending.find(closing_tag) {
                    return self.enter_state(State::AfterReasoning, index + closing_tag.len());
                }
                let tail_start = self.pending.len().saturating_sub(closing_tag.len());
                self.pending
                    .drain(..self.pending.floor_char_boundary(tail_start));
                String::new()
            }
            State::AfterReasoning => {
                let text = chunk.trim_start();
                if !text.is_empty() {
                    self.state = State::Answer;
                }
                text.to_owned()
            }
        }
    }

    /// Returns the text that was held back as a possible opening tag. Call it at the end of the reply.
    pub fn flush_pending(&mut self) -> String {
        match std::mem::replace(&mut self.state, State::Answer) {
            State::Start => std::mem::take(&mut self.indent) + &self.pending,
            _ => String::new(),
        }
    }

    /// Continues in `state` with the pending text after `offset`.
    fn enter_state(&mut self, state: State, offset: usize) -> String {
        self.state = state;
        let rest = std::mem::take(&mut self.pending).split_off(offset);
        self.push_chunk(rest)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TOKENS: &str =
        "(<think>|</think>|<thought>|</thought>|<th|</th|ink>|<|[ \n\u{3000}]|[aé語😀]){0,12}";

    /// Splits `reply` after each character for which `boundaries` is true.
    fn filter_chunks(reply: &str, boundaries: &[bool]) -> String {
        let mut boundaries = boundaries.iter().cycle();
        let (mut filter, mut chunk, mut answer) =
            (ThinkFilter::default(), String::new(), String::new());
        for character in reply.chars() {
            chunk.push(character);
            if boundaries.next() == Some(&true) {
                answer += &filter.push_chunk(std::mem::take(&mut chunk));
            }
        }
        answer + &filter.push_chunk(chunk) + &filter.flush_pending()
    }

    /// The same rule, stated for a whole reply.
    fn remove_reasoning(reply: &str) -> &str {
        let answer = TAGS.iter().find_map(|(opening_tag, closing_tag)| {
            let rest = reply.trim_start().strip_prefix(opening_tag)?;
            Some(
                rest.split_once(closing_tag)
                    .map_or("", |(_, answer)| answer.trim_start()),
            )
        });
        answer.unwrap_or(reply)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(39), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn chunk_boundaries_do_not_change_the_answer(
            opening in "( |\n)?(<think>)?",
            rest in TOKENS,
            boundaries in prop::collection::vec(any::<bool>(), 0..24),
        ) {
            let reply = opening + &rest;
            prop_assert_eq!(filter_chunks(&reply, &boundaries), remove_reasoning(&reply));
        }
    }

    #[test]
    fn text_that_cannot_start_a_tag_is_not_delayed() {
        let mut filter = ThinkFilter::default();
        assert_eq!(filter.push_chunk("<t".into()), "");
        assert_eq!(filter.push_chunk("able>".into()), "<table>");
        assert_eq!(filter.push_chunk("<think>".into()), "<think>");
    }
}
