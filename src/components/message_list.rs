//! The thread, in a list that follows its end.

use leptos::prelude::*;
use sago_core::transcript::Key;

use super::controls::{Button, Group, Spinner, aria, built, part};
use super::failure::Setback;
use super::flow::{When, each, live, switch};
use super::icons;
use super::message::Message;
use super::welcome::Welcome;
use crate::hooks::{use_distinct, use_effect, use_pages_in_view, use_stick_to_bottom};
use crate::widget::{Loading, chat, label};

/// A long thread is drawn this many messages at a time.
const PAGE: usize = 10;
/// A thread of no more pages than this is drawn whole, and its scrolling is not watched.
const FEW_PAGES: u32 = 4;

#[component]
pub fn MessageList() -> impl IntoView {
    let is_away = RwSignal::new(false);
    use_effect(Box::new(move || {
        chat().jump.track();
        chat().visit();
        // Setting it forces a layout.
        if is_away.get_untracked() {
            is_away.set(false);
        }
    }));
    let scroller = StoredValue::new_local(None);
    let keep_scroller = built(move |element| scroller.set_value(Some(element.clone())));
    let stick = built(move |content| {
        if let Some(scroller) = scroller.get_value() {
            use_stick_to_bottom(&scroller, content, is_away.into());
        }
    });
    let is_busy = || {
        let chat = chat();
        aria(chat.transcript().is_busy() || chat.loading.get() == Loading::Busy)
    };
    let jump_label = label(if chat().settings.is_bubble {
        "scrollToBottom"
    } else {
        "jumpToLatest"
    });
    let drawn = RwSignal::new(Vec::new());
    // Once the thread is long, a new message need not start the watching again.
    let capped_count = use_distinct(Box::new(|| page_count().min(FEW_PAGES + 1)));
    let watch_pages = built(move |list| {
        let list = list.clone();
        use_effect(Box::new(move || {
            match (capped_count.get(), scroller.get_value()) {
                (count @ ..=FEW_PAGES, _) => drawn.set((0..count).collect()),
                (_, Some(scroller)) => use_pages_in_view(&scroller, &list, drawn.into()),
                (_, None) => {}
            }
        }));
    });
    let pages = switch(Box::new(|| chat().visit()), Box::new(move |_| pages(drawn)));
    let welcome = switch(
        Box::new(|| chat().visit()),
        Box::new(|_| view! { <Welcome /> }.into_any()),
    );
    let jump = move || {
        is_away.set(false);
        chat().host.keep_focus();
    };

    // Rows come and go in silence. The host announces each answer once, when it is whole.
    view! {
        <div
            {..part("ago-chat-widget__messages")}
            role="log"
            aria-live="polite"
            aria-busy=is_busy
            aria-label=label("messages")
            tabindex="0"
            node_ref=keep_scroller
        >
            <div {..part("sg-thread")} aria-live="off" node_ref=stick>
                {welcome}
                <ThreadState />
                <div {..part("sg-pages")} node_ref=watch_pages>{pages}</div>
            </div>
        </div>
        <When is=move || is_away.get()>
            <Button names="ago-chat-widget__jump" icon=icons::ARROW_DOWN label=jump_label.clone() press=jump />
        </When>
    }
}

fn page_count() -> u32 {
    chat().entry_count().div_ceil(PAGE) as u32
}

/// One element for each page. In a long thread, all but the last two and those in `drawn` are empty.
fn pages(drawn: RwSignal<Vec<u32>>) -> AnyView {
    let page = move |index: u32| {
        let keys = move || {
            let first = index as usize * PAGE;
            let count = page_count();
            if drawn.get().contains(&index) || index + 2 >= count || count <= FEW_PAGES {
                chat().keys(first..first + PAGE)
            } else {
                Vec::new()
            }
        };
        let rows = each(
            Box::new(keys),
            Box::new(|key| view! { <Message key=Key(key) /> }.into_any()),
        );
        view! { <Group names="sg-page">{rows}</Group> }.into_any()
    };
    each(
        Box::new(move || (0..page_count()).collect()),
        Box::new(page),
    )
}

#[component]
fn ThreadState() -> impl IntoView {
    live(|| {
        let view = match chat().loading.get() {
            Loading::Idle => return None,
            Loading::Busy => {
                view! { <Group names="sg-centered"><Spinner label=label("loading") /></Group> }
                    .into_any()
            }
            Loading::Failed => {
                let (text, retry) = (label("historyFailed"), || chat().load());
                view! { <Setback names="ago-message__error" text again="retry" retry /> }.into_any()
            }
        };
        Some(view)
    })
}
