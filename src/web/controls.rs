//! The controls that sentences are made of, and the few layouts around them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

use super::lens::{Lens, Value};
use super::state::{App, place_key};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::time::{self, Days, TimeOfDay, duration};
use crate::web::memo::Memo;
use crate::{limits, words};

/// Views in a row. A string literal stands for itself.
macro_rules! row {
    ($($part:expr),* $(,)?) => { vec![$(leptos::prelude::IntoAny::into_any($part)),*].into_any() };
}
pub(super) use row;

/// What a control is called, and its line of help.
pub type About = (&'static str, &'static str);
/// Takes the typed text and the gesture that it belongs to, or says why the text will not do.
type Commit = Box<dyn Fn(&str, usize) -> Result<(), String>>;
pub type Options = Vec<(String, String)>;

/// A number that no other control or gesture has.
pub fn serial() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub fn div(class: &'static str, content: AnyView) -> AnyView {
    view! { <div class=class>{content}</div> }.into_any()
}

pub fn span(class: &'static str, content: impl IntoAny) -> AnyView {
    view! { <span class=class>{content.into_any()}</span> }.into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn list(views: impl IntoIterator<Item = AnyView>) -> AnyView {
    views.into_iter().collect::<Vec<_>>().into_any()
}

/// Drawn again whenever something that it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn boxed(draw: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || draw()).into_any()
    }
    boxed(Box::new(draw))
}

pub fn live_text(text: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    fn boxed(text: Box<dyn Fn() -> String + Send + Sync>) -> AnyView {
        (move || text()).into_any()
    }
    boxed(Box::new(text))
}

/// Drawn again only when `key` changes, so that fields inside keep their focus and their text.
pub fn when<K: Value>(key: Memo<K>, draw: impl Fn(K) -> AnyView + Send + Sync + 'static) -> AnyView {
    live(move || {
        let key = key.get();
        untrack(|| draw(key))
    })
}

/// One view for each id, kept for as long as the id is.
pub fn each(ids: Memo<Vec<Id>>, draw: impl Fn(Id) -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    fn shared(ids: Memo<Vec<Id>>, draw: Arc<dyn Fn(Id) -> Option<AnyView> + Send + Sync>) -> AnyView {
        view! { <For each=move || ids.get() key=|id| *id children=move |id| draw(id) /> }.into_any()
    }
    shared(ids, Arc::new(draw))
}

/// One view for each entry of a list whose entries have no ids.
pub fn each_index<T: Value>(
    items: Lens<Vec<T>>,
    draw: impl Fn(Lens<T>, usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each(items.memo(|list| (0..list.len() as Id).collect()), move |index| {
        Some(draw(items.index(index as usize)?, index as usize))
    })
}

pub fn button(class: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    fn boxed(class: &'static str, label: String, act: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| act()>{label}</button> }.into_any()
    }
    boxed(class, label.into(), Box::new(act))
}

pub fn link(label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    button("link", label, act)
}

pub fn remove_button(what: &'static str, act: impl Fn() + 'static) -> AnyView {
    let (label, act): (_, Box<dyn Fn()>) = (format!("Remove {what}"), Box::new(act));
    view! { <button type="button" class="icon" aria-label=label.clone() title=label on:click=move |_| act()>"×"</button> }.into_any()
}

/// Rare fields, behind three dots in the corner.
pub fn more(label: &'static str, content: AnyView) -> AnyView {
    view! { <details class="more"><summary aria-label=label title=label>"⋯"</summary><div class="fold">{content}</div></details> }.into_any()
}

pub fn fold(label: impl Into<String>, content: AnyView) -> AnyView {
    view! { <details class="plain"><summary>{label.into()}</summary>{content}</details> }.into_any()
}

/// A button that opens a list of buttons. The page closes it on any click or Escape.
pub fn menu(class: &'static str, label: &'static str, items: AnyView) -> AnyView {
    view! { <details class="menu"><summary class=class>{label}</summary><div class="menu-items">{items}</div></details> }.into_any()
}

pub fn heading(title: impl IntoAny, aside: AnyView) -> AnyView {
    view! { <div class="heading"><h2>{title.into_any()}</h2><div class="aside">{aside}</div></div> }
        .into_any()
}

/// A control with its name beside it.
pub fn labelled(name: &'static str, control: AnyView) -> AnyView {
    div("labelled", row![span("muted", name), div("sentence", control)])
}

pub fn table(label: &'static str, head: Vec<String>, rows: Vec<Vec<AnyView>>) -> AnyView {
    let head: Vec<_> = head.into_iter().map(|title| view! { <th scope="col">{title}</th> }).collect();
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    view! { <div class="scroll" tabindex="0" role="group" aria-label=label><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div> }.into_any()
}

pub fn titles(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|title| (*title).to_owned()).collect()
}

pub fn cells(texts: impl IntoIterator<Item = String>) -> Vec<AnyView> {
    texts.into_iter().map(IntoAny::into_any).collect()
}

pub fn file_picker(
    label: &'static str,
    multiple: bool,
    take: impl Fn(Result<Vec<super::opening::File>, String>) + Clone + 'static,
) -> AnyView {
    let picked = move |event| {
        super::opening::read_files(event_target::<web_sys::HtmlInputElement>(&event).files(), take.clone())
    };
    view! { <label class="button picker">{label}<input type="file" class="hidden" multiple=multiple on:change=picked /></label> }.into_any()
}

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

type Show<T> = Box<dyn Fn(&T) -> String + Send + Sync>;
type Parse<T> = Box<dyn Fn(&str) -> Result<T, String>>;

impl<T: Value> Lens<T> {
    pub fn control(self, about: About, show: Show<T>) -> Control {
        Control { about, place: self.place(), text: Signal::derive(move || self.with(&show)) }
    }

    pub fn typed(self, about: About, suggestions: Vec<String>, show: Show<T>, parse: Parse<T>) -> AnyView {
        let commit = move |text: &str, gesture| {
            parse(text).map(|value| self.update_in(Some(gesture), &mut |it| *it = value.clone()))
        };
        self.control(about, show).input(suggestions, Box::new(commit))
    }

    /// One of some values, each with its words.
    pub fn pick(self, about: About, options: Vec<(T, String)>, otherwise: fn(&T) -> String) -> AnyView {
        let listed = options.iter().map(|(_, words)| (words.clone(), words.clone())).collect::<Options>();
        let known = options.clone();
        let show = move |value: &T| {
            known
                .iter()
                .find(|(other, _)| other == value)
                .map_or_else(|| otherwise(value), |(_, words)| words.clone())
        };
        let commit = move |words: &str| {
            options
                .iter()
                .filter(|(_, other)| other == words)
                .take(1)
                .for_each(|(value, _)| self.set(value.clone()))
        };
        self.control(about, Box::new(show)).select(Signal::stored(listed), Box::new(commit))
    }

    /// One of a few cases, named by words that `get` and `set` translate.
    pub fn mode(
        self,
        about: About,
        cases: &[&'static str],
        get: fn(&T) -> &'static str,
        set: impl Fn(&mut T, &str) + 'static,
    ) -> AnyView {
        let options = cases.iter().map(|case| ((*case).to_owned(), (*case).to_owned())).collect::<Options>();
        self.control(about, Box::new(move |it| get(it).to_owned()))
            .select(Signal::stored(options), Box::new(move |case| self.update(|it| set(it, case))))
    }
}

impl<C: Choice> Lens<C> {
    pub fn choose(self, about: About) -> AnyView {
        self.pick(about, C::ALL.iter().map(|option| (*option, option.words().to_owned())).collect(), |it| {
            it.words().to_owned()
        })
    }
}

/// A number as people type it, with a decimal comma or a percent sign.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let digits = text.replace('−', "-").replace(['%', ' ', '$'], "");
    if digits.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0") {
        return Err("Type it without a thousands separator, and with a point for decimals.".to_owned());
    }
    digits
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= limits::NUMBER)
        .ok_or("Type a number.".to_owned())
}

fn parse_integer(text: &str) -> Result<i64, String> {
    parse_number(text)
        .ok()
        .filter(|number| number.fract() == 0.0)
        .map(|number| number as i64)
        .ok_or("Type a whole number.".to_owned())
}

fn parse_duration(text: &str) -> Result<i64, String> {
    duration::parse_typed(text).ok_or("Type a duration, such as 10 min or 2 h.".to_owned())
}

fn or_empty<T>(text: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    if text.trim().is_empty() { Ok(None) } else { parse(text).map(Some) }
}

impl Lens<String> {
    pub fn text(self, about: About) -> AnyView {
        self.suggesting(about, Vec::new())
    }

    pub fn suggesting(self, about: About, suggestions: Vec<String>) -> AnyView {
        self.typed(about, suggestions, Box::new(String::clone), Box::new(|text| Ok(text.to_owned())))
    }
}

impl Lens<f64> {
    pub fn number(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(|it| words::tidy(*it).to_string()), Box::new(parse_number))
    }
}

impl Lens<i64> {
    pub fn integer(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(i64::to_string), Box::new(parse_integer))
    }

    /// Held in seconds.
    pub fn duration(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(|it| words::duration(*it)), Box::new(parse_duration))
    }
}

impl Lens<Option<i64>> {
    pub fn optional_integer(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|it| it.map(|it| it.to_string()).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_integer)),
        )
    }

    pub fn optional_duration(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|it| it.map(words::duration).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_duration)),
        )
    }
}

impl Lens<bool> {
    pub fn checkbox(self, about: About) -> AnyView {
        self.control(about, Box::new(bool::to_string)).checkbox(Box::new(move |on| self.set(on)))
    }
}

impl Lens<TimeOfDay> {
    pub fn time(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(TimeOfDay::to_string), Box::new(TimeOfDay::parse))
    }
}

impl Lens<chrono::NaiveDateTime> {
    pub fn date_time(self, about: About) -> AnyView {
        let parse = |text: &str| {
            time::parse_iso(text)
                .filter(|(_, offset)| offset.is_none())
                .map(|(digits, _)| digits)
                .ok_or("Type a date and time, such as 2027-11-26 09:00.".to_owned())
        };
        self.typed(about, Vec::new(), Box::new(|it| it.format("%Y-%m-%d %H:%M").to_string()), Box::new(parse))
    }
}

impl Lens<Days> {
    pub fn days(self) -> AnyView {
        let day = |day: i64| {
            let name = Days::NAMES[day as usize];
            view! {
                <button type="button" aria-label=name title="Starts on this day" data-place=place_key(&self.place())
                    aria-pressed=move || self.get().has(day).to_string() on:click=move |_| self.update(|days| *days = days.toggled(day))>{&name[..2]}</button>
            }
        };
        view! { <div class="days" role="group" aria-label="Days">{(0..7).map(day).collect_view()}</div> }
            .into_any()
    }
}

impl Lens<Vec<(String, String)>> {
    /// Keys with values, such as tags and dimensions.
    pub fn pairs(self, add: &'static str, help: &'static str) -> AnyView {
        let pair = move |pair: Lens<(String, String)>, index| {
            let (key, value) = (
                pair.map(|it| it.0.clone(), |it, key| it.0 = key),
                pair.map(|it| it.1.clone(), |it, value| it.1 = value),
            );
            div(
                "sentence",
                row![
                    key.text(("Key", help)),
                    " = ",
                    value.text(("Value", help)),
                    remove_button("this pair", move || self.remove(index))
                ],
            )
        };
        row![each_index(self, pair), link(add, move || self.update(|pairs| pairs.push(Default::default())))]
    }
}
