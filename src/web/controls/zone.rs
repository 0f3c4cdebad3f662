//! A time zone field that searches as the user types.

use leptos::prelude::*;

use super::control::Typing;
use super::{Control, Lens};
use crate::time::zone_search;
use crate::web::memo::Memo;
use crate::web::state::{App, Draft};

pub const ZONE_HELP: &str = "Search by city, abbreviation, offset, IANA name or Windows name.";

fn decomposed(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFD").into()
}

impl Lens<String> {
    pub fn zone(self, label: &'static str) -> AnyView {
        self.control((label, ZONE_HELP), Box::new(String::clone)).zone(Box::new(move |name| self.set(name)))
    }
}

impl Control {
    /// `choose` gets an IANA name. Leaving the field takes the zone that its text names, or says that there is none.
    pub fn zone(self, choose: Box<dyn Fn(String)>) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        let (typing, choose) = (Typing::new(app), StoredValue::new_local(choose));
        let id = typing.id;
        // The match that the arrow keys have moved to.
        let picked = RwSignal::new(None::<usize>);
        let active = move || picked.get().unwrap_or(0);
        let matches = Memo::new(move |_| {
            typing
                .text()
                .map(|query| zone_search::search(&decomposed(&query), app.now, 8))
                .unwrap_or_default()
        });
        let search = move |text: String| {
            let error = zone_search::search(&decomposed(&text), app.now, 1)
                .is_empty()
                .then(|| "No time zone matches.".to_owned());
            typing.set(Some(Draft::Pending { text, error }));
            picked.set(None);
        };
        let take = move |name: String| {
            typing.set(None);
            choose.with_value(|choose| choose(name));
        };
        let name_at =
            move |index: usize| matches.with_untracked(|all| all.get(index).map(|found| found.name.clone()));
        let key = move |event: web_sys::KeyboardEvent| {
            let count = matches.with(Vec::len).max(1);
            match (event.key().as_str(), typing.text().is_some()) {
                ("ArrowDown", false) => search(String::new()),
                ("ArrowDown", true) => picked.set(Some((active() + 1) % count)),
                ("ArrowUp", true) => picked.set(Some((active() + count - 1) % count)),
                ("Enter", true) => name_at(active()).into_iter().for_each(take),
                ("Escape", true) => typing.set(None),
                _ => return,
            }
            event.prevent_default();
        };
        let leave = move |_| {
            app.help.set("");
            let Some(query) = typing.text() else { return };
            match picked
                .get_untracked()
                .and_then(name_at)
                .or_else(|| zone_search::meant(&decomposed(&query), app.now))
            {
                Some(name) => take(name),
                None if query.trim().is_empty() => typing.finish(None),
                None => typing.finish(
                    typing.error().or(Some("Several time zones match. Choose one from the list.".to_owned())),
                ),
            }
        };
        let option = move |(index, found): (usize, zone_search::Match)| {
            // On mousedown, because a click would come after the field has lost the focus.
            let pressed = move |event: web_sys::MouseEvent| {
                event.prevent_default();
                name_at(index).into_iter().for_each(take);
            };
            view! {
                <li role="option" id=format!("zone-{id}-{index}") aria-selected=move || (active() == index).to_string() on:mousedown=pressed>
                    {found.name.replace('_', " ")}<small>{found.detail}</small>
                </li>
            }
        };
        let is_open = move || matches.with(|all| !all.is_empty());
        let value = move || typing.text().or(shown.get()).unwrap_or_default();
        let focused = move |event: web_sys::FocusEvent| {
            event_target::<web_sys::HtmlInputElement>(&event).select();
            app.help.set(help);
        };
        view! {
            <span class="zone-picker">
                <input type="text" role="combobox" class=self.class() aria-label=label title=help placeholder=label data-place=self.place_key()
                    aria-autocomplete="list" aria-controls=format!("zone-{id}") aria-expanded=move || is_open().to_string()
                    aria-activedescendant=move || is_open().then(|| format!("zone-{id}-{}", active()))
                    aria-invalid=move || typing.error().is_some().to_string() spellcheck="false" autocomplete="off"
                    size=move || value().len().max(10) prop:value=value
                    on:input=move |event| search(event_target_value(&event)) on:keydown=key on:focus=focused on:blur=leave />
                <ul role="listbox" id=format!("zone-{id}") aria-label="Time zones" hidden=move || !is_open()>
                    {move || matches.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            </span>
            {typing.message()}
        }
        .into_any()
    }
}
