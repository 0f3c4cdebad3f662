//! One field, whatever it holds: a text input, a list or a checkbox.

use leptos::prelude::*;

use super::serial;
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::web::memo::Memo;
use crate::web::state::{App, place_key};

/// What a control is called, and its line of help.
pub type About = (&'static str, &'static str);
/// Takes the typed text and the gesture that it belongs to, or says why the text will not do.
type Commit = Box<dyn Fn(&str, usize) -> Result<(), String>>;
pub type Options = Vec<(String, String)>;

/// What every control has, whatever its type.
#[derive(Clone)]
pub struct Control {
    pub about: About,
    pub place: Place,
    pub text: Signal<String>,
}

impl Control {
    /// One that is not part of the design.
    pub fn loose(about: About, text: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self { about, place: Place::item(Id::MAX, ""), text: Signal::derive(text) }
    }

    /// "field", with the severity of the worst finding on it.
    pub fn class(&self) -> impl Fn() -> String + Send + use<> {
        let (app, place) = (App::get(), self.place.clone());
        let worst = Memo::new(move |_| {
            app.review.with(|it| {
                it.findings.iter().find(|it| it.place == place).map_or("", |it| it.severity.wire())
            })
        });
        move || format!("field {}", worst.get())
    }

    /// Empty while the field holds only a stand-in.
    fn shown(&self) -> Memo<Option<String>> {
        let (app, place, text) = (App::get(), self.place.clone(), self.text);
        Memo::new(move |_| {
            (!app.read(|it| it.policy.unresolved().iter().any(|it| it.blocks() && it.place == place)))
                .then(|| text.get())
        })
    }

    /// The user's text stays as typed. While it is invalid the design keeps its last good value.
    pub fn input(self, suggestions: Vec<String>, commit: Commit) -> AnyView {
        let (app, id, shown, (label, help)) = (App::get(), serial(), self.shown(), self.about);
        let (draft, error, committed) =
            (RwSignal::new(None::<String>), RwSignal::new(None::<String>), StoredValue::new(None));
        Effect::new(move || {
            if Some(shown.get()) != committed.get_value() {
                draft.set(None);
                error.set(None);
            }
        });
        let typed = move |event| {
            let text = event_target_value(&event);
            error.set(commit(&text, id).err());
            committed.set_value(shown.try_get_untracked());
            draft.try_set(Some(text));
        };
        let leave = move |_| {
            app.end_gesture();
            app.help.set("");
            if error.try_get_untracked() == Some(None) {
                draft.set(None);
            }
        };
        let value = Memo::new(move |_| draft.get().or(shown.get()).unwrap_or_default());
        let choices = (!suggestions.is_empty()).then(|| format!("choices-{id}"));
        let options: Vec<_> = suggestions.into_iter().map(|it| view! { <option value=it /> }).collect();
        view! {
            <input type="text" class=self.class() aria-label=label title=help data-place=place_key(&self.place) list=choices.clone()
                spellcheck="false" autocomplete="off" placeholder=move || if shown.with(Option::is_none) { "?" } else { "none" }
                size=move || value.with(|it| it.chars().count().clamp(3, 40)) prop:value=move || value.get()
                aria-invalid=move || error.with(Option::is_some).to_string() aria-errormessage=format!("error-{id}")
                on:input=typed on:blur=leave on:focus=move |_| app.help.set(help) />
            {choices.map(|choices| view! { <datalist id=choices>{options}</datalist> })}
            {move || error.get().map(|why| view! { <span class="invalid" role="alert" id=format!("error-{id}")>{why}</span> })}
        }
        .into_any()
    }

    /// A value that is not among the options is still shown, so that nothing is hidden.
    pub fn select(self, options: Signal<Options>, commit: Box<dyn Fn(&str)>) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        let options = Memo::new(move |_| {
            let (mut options, value) = (options.get(), shown.get().unwrap_or("?".to_owned()));
            options.extend(options.iter().all(|(other, _)| *other != value).then(|| (value.clone(), value)));
            options
        });
        let option = move |(value, words): (String, String)| {
            let own = value.clone();
            view! { <option value=value prop:selected=move || shown.get().unwrap_or("?".to_owned()) == own>{words}</option> }
        };
        view! {
            <select class=self.class() aria-label=label title=help data-place=place_key(&self.place)
                on:change=move |event| commit(&event_target_value(&event)) on:focus=move |_| app.help.set(help) on:blur=move |_| app.help.set("")>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        }
        .into_any()
    }

    pub fn checkbox(self, commit: Box<dyn Fn(bool)>) -> AnyView {
        let (app, text, (label, help)) = (App::get(), self.text, self.about);
        view! {
            <label class="check" title=help>
                <input type="checkbox" data-place=place_key(&self.place) prop:checked=move || text.get() == "true"
                    on:change=move |event| commit(event_target_checked(&event)) on:focus=move |_| app.help.set(help) on:blur=move |_| app.help.set("") />
                {label}
            </label>
        }
        .into_any()
    }
}
