//! What views leave with the chat.

use std::any::Any;
use std::rc::Rc;

use super::Chat;

impl Chat {
    /// State that outlives its view, such as a half-filled form behind another screen. It goes
    /// when the thread is left.
    pub fn kept<T: 'static>(&self, name: &str, make: impl FnOnce() -> T) -> Rc<T> {
        let is_it = |(known, state): &&(String, Rc<dyn Any>)| known == name && state.is::<T>();
        let found = self.kept.borrow().iter().find(is_it).cloned();
        found
            .and_then(|(_, state)| state.downcast().ok())
            .unwrap_or_else(|| {
                let state = Rc::new(make());
                self.kept.borrow_mut().push((name.into(), state.clone()));
                state
            })
    }
}
