//! A time zone field that searches as the user types.

use std::sync::Arc;

use leptos::prelude::*;

use super::controls::{About, Control, serial};
use super::lens::Lens;
use super::state::{App, place_key};
use crate::time::zone_search;
use crate::web::memo::Memo;

pub const HELP: &str = "Search by city, offset, IANA name or Windows name.";

impl Lens<String> {
    pub fn zone(self, about: About) -> AnyView {
        picker(self.control(about, Box::new(String::clone)), Arc::new(move |name| self.set(name)))
    }
}

/// `choose` gets an IANA name.
pub fn picker(control: Control, choose: Arc<dyn Fn(String) + Send + Sync>) -> AnyView {
    let (app, id, text, (label, help)) = (App::get(), serial(), control.text, control.about);
    let (query, active, choose) = (RwSignal::new(None::<String>), RwSignal::new(0), StoredValue::new(choose));
    let matches = Memo::new(move |_| {
        query.get().map(|query| zone_search::search(&query, app.now, 8)).unwrap_or_default()
    });
    let take = move |index: usize| {
        let Some(found) = matches.get_untracked().get(index).cloned() else { return };
        query.set(None);
        choose.get_value()(found.name);
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let count = matches.with(Vec::len).max(1);
        match (event.key().as_str(), query.with(Option::is_some)) {
            ("ArrowDown", false) => query.set(Some(String::new())),
            ("ArrowDown", true) => active.set((active.get() + 1) % count),
            ("ArrowUp", true) => active.set((active.get() + count - 1) % count),
            ("Enter", true) => take(active.get()),
            ("Escape", true) => query.set(None),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, found): (usize, zone_search::Match)| {
        // On mousedown, because a click would come after the field has lost the focus.
        let pressed = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            take(index);
        };
        view! {
            <li role="option" id=format!("zone-{id}-{index}") aria-selected=move || (active.get() == index).to_string() on:mousedown=pressed>
                {found.name.replace('_', " ")}<small>{found.detail}</small>
            </li>
        }
    };
    let (is_open, value) =
        (move || matches.with(|it| !it.is_empty()), move || query.get().unwrap_or_else(|| text.get()));
    let typed = move |event: web_sys::Event| {
        query.set(Some(event_target_value(&event)));
        active.set(0);
    };
    let focused = move |event: web_sys::FocusEvent| {
        event_target::<web_sys::HtmlInputElement>(&event).select();
        app.help.set(help);
    };
    let leave = move |_| {
        // Leaving takes a lone match, and otherwise keeps the text so that it can be put right.
        if matches.try_get_untracked().is_some_and(|it| it.len() == 1) {
            take(0);
        }
        query.try_update(|query| query.take_if(|text| text.is_empty()));
    };
    view! {
        <span class="zone-picker">
            <input type="text" role="combobox" class=control.class() aria-label=label title=help placeholder=label data-place=place_key(&control.place)
                aria-autocomplete="list" aria-controls=format!("zone-{id}") aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || is_open().then(|| format!("zone-{id}-{}", active.get()))
                aria-invalid=move || query.with(Option::is_some).to_string() spellcheck="false" autocomplete="off"
                size=move || value().len().max(10) prop:value=value on:input=typed on:keydown=key on:focus=focused on:blur=leave />
            <ul role="listbox" id=format!("zone-{id}") aria-label="Time zones" hidden=move || !is_open()>
                {move || matches.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </span>
        {move || (query.with(Option::is_some) && !is_open()).then(|| view! { <span class="invalid" role="alert">"No time zone matches."</span> })}
    }
    .into_any()
}
