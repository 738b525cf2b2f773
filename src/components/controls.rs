//! The small pieces that every view is made of.

use std::sync::Arc;

use leptos::attr::Attribute;
use leptos::html::ElementType;
use leptos::prelude::*;
use leptos::tachys::html::class::class;
use leptos::tachys::html::node_ref::NodeRefContainer;
use web_sys::Element;

use crate::widget::label;

/// A style sheet that only lazy parts use.
pub const FORM_CONTROLS: &str = include_str!("../../style/form-controls.css");

/// Gives an element its class names, each of which is also a `::part()`.
pub fn part(names: &'static str) -> impl Attribute {
    (class(names), leptos::attr::part(names))
}

/// ARIA spells its booleans out.
pub fn aria(is_set: bool) -> &'static str {
    if is_set { "true" } else { "false" }
}

/// For `node_ref=`: is handed the element as soon as it exists, before its children do.
#[derive(Clone)]
pub struct Built(Arc<dyn Fn(&Element) + Send + Sync>);

pub fn built(action: impl Fn(&Element) + Send + Sync + 'static) -> Built {
    Built(Arc::new(action))
}

impl<E: ElementType> NodeRefContainer<E> for Built {
    fn load(self, element: &Element) {
        self.0(element);
    }
}

/// What a control does.
pub struct Action(Box<dyn Fn() + Send>);

impl Action {
    pub fn run(&self) {
        self.0();
    }
}

impl<F: Fn() + Send + 'static> From<F> for Action {
    fn from(action: F) -> Self {
        Self(Box::new(action))
    }
}

#[component]
pub fn Icon(outline: &'static str) -> impl IntoView {
    view! {
        <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d=outline />
        </svg>
    }
    .into_any()
}

#[component]
pub fn Button(
    names: &'static str,
    #[prop(into)] press: Action,
    /// What it says.
    #[prop(optional)]
    text: Option<String>,
    /// Its name, if it says nothing.
    #[prop(optional)]
    label: Option<String>,
    #[prop(optional)] icon: Option<&'static str>,
    #[prop(optional)] disabled: bool,
    /// For a toggle.
    #[prop(optional)]
    pressed: Option<bool>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <button
            {..part(names)}
            type="button"
            aria-label=label.clone()
            title=label
            disabled=disabled
            aria-pressed=pressed.map(aria)
            on:click=move |_| press.run()
        >
            {icon.map(|outline| view! { <Icon outline /> }.into_any())}
            {optional_text("sg-label", text)}
            {children.map(|children| children())}
        </button>
    }
    .into_any()
}

/// A box with a name.
#[component]
pub fn Group(
    names: &'static str,
    #[prop(optional)] role: Option<&'static str>,
    #[prop(optional)] label: Option<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div {..part(names)} role=role aria-label=label>
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

/// Text from anyone, in its own direction.
#[component]
pub fn Text(names: &'static str, text: String) -> impl IntoView {
    view! {
        <span {..part(names)} dir="auto">
            {text}
        </span>
    }
    .into_any()
}

/// A [`Text`], unless there is nothing to say.
pub fn optional_text(names: &'static str, text: Option<String>) -> Option<AnyView> {
    let text = text.filter(|text| !text.is_empty())?;
    Some(view! { <Text names text /> }.into_any())
}

/// A tinted box. `tone` is `info`, `success`, `warning` or `danger`; the last is announced at once.
#[component]
pub fn Notice(
    names: &'static str,
    #[prop(into)] tone: String,
    #[prop(optional)] title: Option<String>,
    #[prop(optional)] text: Option<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let role = (tone == "danger").then_some("alert");
    view! {
        <div {..part(names)} role=role data-tone=tone>
            {optional_text("sg-notice-title", title)}
            {optional_text("sg-notice-text", text)}
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

/// A [`Notice`] that says only the label `key`.
pub fn notice(names: &'static str, tone: &'static str, key: &str) -> AnyView {
    view! { <Notice names tone text=label(key) /> }.into_any()
}

#[component]
pub fn Spinner(label: String) -> impl IntoView {
    view! { <Group names="sg-spinner" role="progressbar" label /> }
}

/// Opens in a new tab. Without `href`, which must have been checked, it is only its children.
#[component]
pub fn Link(
    names: &'static str,
    href: Option<String>,
    /// The name to save it under.
    #[prop(optional)]
    download: Option<String>,
    children: Children,
) -> impl IntoView {
    if href.is_none() {
        return view! { <Group names>{children()}</Group> }.into_any();
    }
    view! {
        <a {..part(names)} href=href download=download target="_blank" rel="noopener noreferrer">
            {children()}
        </a>
    }
    .into_any()
}
