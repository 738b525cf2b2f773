//! Conditions and lists. Leptos's `Show` and `For` are compiled anew for each use; these take boxed
//! closures, so the wasm holds each once.

use std::sync::Arc;

use leptos::prelude::*;

use crate::hooks::own;

/// A value that a view reads again when what it depends on changes.
pub struct Read<T>(Arc<dyn Fn() -> T + Send + Sync>);

impl<T, F: Fn() -> T + Send + Sync + 'static> From<F> for Read<T> {
    fn from(read: F) -> Self {
        Self(Arc::new(read))
    }
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Read<T> {
    pub fn get(&self) -> T {
        self.0()
    }
}

type Draw = Box<dyn Fn(u32) -> AnyView + Send + Sync>;

/// One view for each key. A view keeps its DOM and state while its key stays.
pub fn each(keys: Box<dyn Fn() -> Vec<u32> + Send + Sync>, draw: Draw) -> AnyView {
    let draw: Arc<dyn Fn(u32) -> AnyView + Send + Sync> = draw.into();
    view! { <For each=keys key=|key| *key children=move |key| untrack(|| draw(key)) /> }.into_any()
}

/// The view for a key, drawn anew only when the key changes.
pub fn switch(key: Box<dyn Fn() -> u32 + Send + Sync>, draw: Draw) -> AnyView {
    each(Box::new(move || vec![key()]), draw)
}

/// Its children, for as long as a condition holds.
#[component]
pub fn When(#[prop(into)] is: Read<bool>, children: ChildrenFn) -> impl IntoView {
    each(
        Box::new(move || is.get().then_some(0).into_iter().collect()),
        Box::new(move |_| children()),
    )
}

/// A small view with no state of its own, patched whenever what it read changes.
pub fn live(draw: impl Fn() -> Option<AnyView> + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> Option<AnyView> + Send>) -> AnyView {
        (move || draw().unwrap_or_else(|| ().into_any())).into_any()
    }
    erased(Box::new(draw))
}

/// Runs `action` when the current component goes. Unlike `on_cleanup`, it need not be `Send`.
pub fn on_leave(action: Box<dyn Fn()>) {
    struct Guard(Box<dyn Fn()>);
    impl Drop for Guard {
        fn drop(&mut self) {
            self.0();
        }
    }
    own(Box::new(Guard(action)));
}
