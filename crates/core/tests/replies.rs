//! What a visitor gives back: ratings, and the answers in a third party's form.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::model::Rating;
use sago_core::ticket::embed_answers;
use sago_core::transcript::Verdict;
use serde_json::{Value, json};

#[test]
fn only_a_forms_real_answers_are_kept() {
    let pairs = json!([
        ["0-1/email", " a@b.co "],
        ["a/b", "1"],
        ["topic", "x"],
        ["topic", ""],
        ["topic", "y"],
        ["hs_context", "1"],
        ["0-1/hs_lead", "1"],
        ["LEGAL_CONSENT.subscription", "1"],
        ["goToWebinarWebinarKey", "1"],
        ["blank", ""],
        ["long", "é".repeat(2001)],
        7,
    ]);
    let kept = json!({ "email": "a@b.co", "a/b": "1", "topic": "x;y" });
    assert_eq!(Value::from(embed_answers(&pairs)), kept);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    /// Each step presses a thumb, or ends the running post well or badly.
    #[test]
    fn the_pressed_thumb_ends_as_the_one_the_server_has(steps in prop::collection::vec(0..4, 0..20)) {
        let (mut verdict, mut running, mut stored) = (Verdict::default(), None, None);
        for step in steps.into_iter().chain([2, 2]) {
            match (step, running) {
                (0, _) => verdict.press(Rating::Positive, true),
                (1, _) => verdict.press(Rating::Negative, true),
                (_, Some(rating)) => {
                    stored = running.take().filter(|_| step == 2).or(stored);
                    verdict.posted(rating, step == 2);
                }
                (_, None) => {}
            }
            if let Some(next) = verdict.take_post() {
                prop_assert_eq!(running.replace(next), None);
            }
        }
        prop_assert_eq!((verdict.rating, running), (stored, None));
    }
}
