//! One field, whatever it holds: a text input, a list or a checkbox.

use std::rc::Rc;

use leptos::prelude::*;

use super::serial;
use crate::choice::Choice;
use crate::finding::Place;
use crate::web::memo::Memo;
use crate::web::state::{App, Draft, Hand, place_key};
use crate::words::quoted;

/// What a control is called, and its line of help.
pub type About = (&'static str, &'static str);
/// Takes the typed text, or says why it will not do.
type Commit = Rc<dyn Fn(&str) -> Result<(), String>>;
pub type Options = Vec<(String, String)>;

/// What every control has, whatever its type.
#[derive(Clone)]
pub struct Control {
    pub about: About,
    /// `None` if it is no field of the policy.
    pub place: Option<Place>,
    pub text: Signal<String>,
}

/// What has happened to the text of a field.
pub enum Entered {
    Key(String),
    /// By Enter, or by leaving. With the way to say, then or later, why the text will not do.
    Done(String, Box<dyn FnOnce(String)>),
    Abandoned,
}

/// The suggestions of one field, with the id by which it names them.
fn datalist(field: usize, suggestions: Vec<String>) -> (Option<String>, AnyView) {
    let id = (!suggestions.is_empty()).then(|| format!("choices-{field}"));
    let options: Vec<_> = suggestions.into_iter().map(|text| view! { <option value=text /> }).collect();
    (id.clone(), id.map(|id| view! { <datalist id=id>{options}</datalist> }).into_any())
}

/// The text that is being typed in one field.
#[derive(Clone, Copy)]
pub(super) struct Typing {
    app: App,
    pub id: usize,
    draft: Memo<Option<Draft>>,
}

impl Typing {
    pub fn new(app: App) -> Self {
        let id = serial();
        let own = move |_: Option<&_>| {
            app.editing.draft.with(|draft| draft.clone().filter(|(owner, _)| *owner == id))
        };
        let typing = Self { app, id, draft: Memo::new(move |last| own(last).map(|(_, draft)| draft)) };
        on_cleanup(move || typing.forget_refusal());
        typing
    }

    pub fn text(self) -> Option<String> {
        match self.draft.try_get()?? {
            Draft::Taken(text) | Draft::Pending { text, .. } => Some(text),
        }
    }

    pub fn error(self) -> Option<String> {
        match self.draft.try_get()?? {
            Draft::Pending { error, .. } => error,
            Draft::Taken(_) => None,
        }
    }

    fn forget_refusal(self) {
        self.app.editing.refusals.try_maybe_update(|refusals| {
            let own = refusals.iter().position(|(owner, _)| *owner == self.id);
            (own.map(|index| refusals.remove(index)).is_some(), ())
        });
    }

    pub fn set(self, draft: Option<Draft>) {
        self.forget_refusal();
        self.app.editing.draft.set(draft.map(|draft| (self.id, draft)));
    }

    /// Shows the field's value again, and says why if that is not what was typed.
    pub fn finish(self, refusal: Option<String>) {
        let Some(text) = self.text() else { return };
        self.set(None);
        self.app.editing.is_refusal_last.set_value(false);
        refusal.into_iter().for_each(|why| self.refuse(&text, &why));
    }

    fn refuse(self, text: &str, why: &str) {
        let typed = if text.trim().is_empty() { "An empty field".to_owned() } else { quoted(text) };
        self.forget_refusal();
        self.app.editing.is_refusal_last.set_value(true);
        self.app.editing.refusals.write().push((self.id, format!("{typed} was not taken. {why}")));
    }

    pub fn message(self) -> AnyView {
        let refusal = Memo::new(move |_| {
            self.app
                .editing
                .refusals
                .with(|all| all.iter().find(|(owner, _)| *owner == self.id).map(|(_, why)| why.clone()))
        });
        let message = move || self.error().or(refusal.get());
        let id = format!("error-{}", self.id);
        (move || message().map(|why| view! { <span class="invalid" role="alert" id=id.clone()>{why}</span> }))
            .into_any()
    }
}

impl Control {
    /// One that is not part of the policy.
    pub fn loose(about: About, text: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self { about, place: None, text: Signal::derive(text) }
    }

    pub(super) fn place_key(&self) -> Option<String> {
        self.place.as_ref().map(place_key)
    }

    /// "field", with the severity of the worst finding on it.
    pub(super) fn class(&self) -> impl Fn() -> String + Send + use<> {
        let (app, place) = (App::get(), self.place.clone());
        let worst = Memo::new(move |_| {
            let place = place.as_ref()?;
            let marks = app.results.marks.read();
            marks.iter().find(|(marked, _)| marked == place).map(|(_, severity)| *severity)
        });
        move || format!("field {}", worst.get().map_or("", Choice::wire))
    }

    /// `None` while the field holds only a stand-in.
    pub(super) fn shown(&self) -> Memo<Option<String>> {
        let (app, place, text) = (App::get(), self.place.clone(), self.text);
        Memo::new(move |_| {
            let is_open =
                place.as_ref().is_some_and(|place| app.read(|design| design.policy().is_open(place)));
            (!is_open).then(|| text.get())
        })
    }

    /// The user's text stays as typed. While it is not valid, the field holds the value that it had on entry.
    pub fn input(
        self,
        suggestions: Vec<String>,
        commit: impl Fn(&str) -> Result<(), String> + 'static,
    ) -> AnyView {
        self.text_input(suggestions, Rc::new(commit))
    }

    fn text_input(self, suggestions: Vec<String>, commit: Commit) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        let (typing, on_entry, commit) =
            (Typing::new(app), StoredValue::new(None), StoredValue::new_local(commit));
        // A refusal is about the value that the field then held, which a drag or a fix may change.
        Effect::new(move |is_later: Option<()>| {
            shown.track();
            if is_later.is_some() {
                typing.forget_refusal();
            }
        });
        let hand = Hand::default();
        // A value that lives outside the design is typed back in. The design itself goes back to the gesture's entry.
        let restore = move || {
            app.in_gesture(hand, move || {
                if let Some(text) = on_entry.get_value().filter(|text| shown.get().as_ref() != Some(text)) {
                    commit.get_value()(&text).ok();
                }
            });
            app.in_gesture(hand, || ());
        };
        let typed = move |event| {
            let text = event_target_value(&event);
            if typing.text().is_none() {
                on_entry.set_value(shown.get_untracked());
            }
            app.in_gesture(hand, move || {
                typing.set(Some(match commit.get_value()(&text) {
                    Ok(()) => Draft::Taken(text.clone()),
                    Err(why) => Draft::Pending { text: text.clone(), error: Some(why) },
                }));
            });
            if typing.error().is_some() {
                restore();
            }
        };
        let finish = move || {
            app.end_gesture();
            typing.finish(typing.error());
        };
        let key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
            "Enter" if typing.error().is_none() => finish(),
            "Escape" if typing.text().is_some() => {
                // It would otherwise close the dialog too.
                event.prevent_default();
                restore();
                app.end_gesture();
                typing.set(None);
            }
            _ => {}
        };
        let leave = move |_| {
            finish();
            app.help.set("");
        };
        let value = Memo::new(move |_| typing.text().or(shown.get()).unwrap_or_default());
        let (choices, datalist) = datalist(typing.id, suggestions);
        view! {
            <input type="text" class=self.class() aria-label=label title=help data-place=self.place_key() list=choices
                spellcheck="false" autocomplete="off" placeholder=move || if shown.with(Option::is_none) { "?" } else { "none" }
                size=move || value.with(|text| text.chars().count().clamp(3, 40)) prop:value=move || value.get()
                aria-invalid=move || typing.error().is_some().to_string() aria-errormessage=format!("error-{}", typing.id)
                on:input=typed on:keydown=key on:blur=leave on:focus=move |_| app.help.set(help) />
            {datalist}
            {typing.message()}
        }
        .into_any()
    }

    /// For a value that only the worker can apply.
    pub fn input_on_leaving(self, suggestions: Vec<String>, hear: Box<dyn Fn(Entered)>) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        let (typing, hear) = (Typing::new(app), StoredValue::new_local(hear));
        let finish = move |is_wanted: bool| {
            let Some(text) = typing.text() else { return };
            typing.finish(None);
            let entered = Entered::Done(text.clone(), Box::new(move |why| typing.refuse(&text, &why)));
            hear.with_value(|hear| hear(if is_wanted { entered } else { Entered::Abandoned }));
        };
        let key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
            "Enter" => finish(true),
            "Escape" => finish(false),
            _ => {}
        };
        let typed = move |event| {
            let text = event_target_value(&event);
            typing.set(Some(Draft::Pending { text: text.clone(), error: None }));
            hear.with_value(|hear| hear(Entered::Key(text)));
        };
        let value = Memo::new(move |_| typing.text().or(shown.get()).unwrap_or_default());
        let (choices, datalist) = datalist(typing.id, suggestions);
        view! {
            <input type="text" class="field" aria-label=label title=help spellcheck="false" autocomplete="off" placeholder="none" list=choices
                size=move || value.with(|text| text.chars().count().clamp(3, 40)) prop:value=move || value.get()
                on:input=typed on:keydown=key on:blur=move |_| finish(true) />
            {datalist}
            {typing.message()}
        }
        .into_any()
    }

    /// A value that is not among the options is still shown, so that nothing is hidden.
    pub fn select(self, options: Signal<Options>, commit: Box<dyn Fn(&str)>) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        let value = move || shown.get().unwrap_or("?".to_owned());
        let options = Memo::new(move |_| {
            let mut options = options.get();
            if options.iter().all(|(other, _)| *other != value()) {
                options.push((value(), value()));
            }
            options
        });
        let option = move |(own, words): (String, String)| {
            view! { <option value=own.clone() prop:selected=move || value() == own>{words}</option> }
        };
        let chosen = move |event: web_sys::Event| {
            let (list, before) = (event_target::<web_sys::HtmlSelectElement>(&event), untrack(value));
            commit(&list.value());
            // A choice that was refused must not stay on show.
            if shown.try_get_untracked().is_some() && untrack(value) == before {
                list.set_value(&before);
            }
        };
        view! {
            <select class=self.class() aria-label=label title=help data-place=self.place_key()
                on:change=chosen on:focus=move |_| app.help.set(help) on:blur=move |_| app.help.set("")>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        }
        .into_any()
    }

    pub fn checkbox(self, commit: Box<dyn Fn(bool)>) -> AnyView {
        let (app, shown, (label, help)) = (App::get(), self.shown(), self.about);
        view! {
            <label class="check" title=help>
                <input type="checkbox" data-place=self.place_key() prop:checked=move || shown.get().as_deref() == Some("true")
                    prop:indeterminate=move || shown.with(Option::is_none) on:change=move |event| commit(event_target_checked(&event))
                    on:focus=move |_| app.help.set(help) on:blur=move |_| app.help.set("") />
                {label}
            </label>
        }
        .into_any()
    }
}
