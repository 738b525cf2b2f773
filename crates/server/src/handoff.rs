//! Recognizes a request for a person, with no model.

/// A message that [`asks_for_person`] accepts, to suggest to visitors.
pub const ASK_FOR_PERSON: &str = "Talk to a person";

/// "Can I talk to a human?" does. "How do I theme the ticket form?" does not.
pub fn asks_for_person(question: &str) -> bool {
    const PEOPLE: &str =
        "human person someone somebody agent representative operator support staff";
    const VERBS: &str = "talk talking speak speaking contact reach";
    const TICKET_VERBS: &str = "open file create submit raise";
    const STOP_WORDS: &str =
        "a an the to with your me i real live customer new please want need get";
    const PHRASES: [&str; 5] = ["人工客服", "转人工", "轉人工", "オペレーター", "担当者と"];
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);

    let mut words = split_words(&question.to_lowercase().replace("chat with", "talk to"));
    words.retain(|word| !is_in(STOP_WORDS, word));
    let is_request = |pair: &[String]| {
        is_in(VERBS, &pair[0]) && is_in(PEOPLE, &pair[1])
            || is_in(TICKET_VERBS, &pair[0]) && is_in("ticket support", &pair[1])
    };
    matches!(&words[..], [only] if is_in(PEOPLE, only))
        || words.windows(2).any(is_request)
        || PHRASES.iter().any(|phrase| question.contains(phrase))
}

/// The alphanumeric runs of `text`, in lower case.
pub fn split_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
