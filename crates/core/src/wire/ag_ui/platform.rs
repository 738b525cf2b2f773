/// What the wire needs from its surroundings at once, in the middle of an operation.
pub trait Platform {
    /// An id that nobody can guess.
    fn new_id(&self) -> String;

    /// Milliseconds since the epoch.
    fn now(&self) -> f64;

    /// An ISO 8601 date in the time of [`now`](Self::now), or NaN.
    fn parse_date(&self, date: &str) -> f64;

    /// Whether threads outlive the page. If not, nothing is read or written.
    fn has_storage(&self) -> bool;

    fn read(&self, key: &str) -> Option<String>;

    /// A number that changes whenever the text under `key` does, if there is any. It spares reading
    /// a long thread only to find that no other tab has touched it.
    fn revision(&self, key: &str) -> Option<u32>;

    /// The length of the text under `key` in UTF-16 units, or 0.
    fn size(&self, key: &str) -> usize;

    /// Gives whether the text fitted.
    fn write(&self, key: &str, text: &str) -> bool;

    fn remove(&self, key: &str);

    /// A thread could not be stored.
    fn report_full(&self);

    /// While this is on, a page that is about to go calls
    /// [`save_unfinished`](super::AgUi::save_unfinished).
    fn watch_unload(&self, on: bool);
}
