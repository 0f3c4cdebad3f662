//! The pieces that every view is built from: rows, buttons, folds and tables here, and fields in the modules below.

mod control;
mod lens;
mod typed;
mod weekly;
mod zone;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use control::{About, Control, Entered, Options};
pub use lens::{Data, Lens, Part};
use leptos::prelude::*;
pub use weekly::WindowFields;
pub use zone::ZONE_HELP;

use crate::finding::Id;
use crate::web::memo::Memo;

pub(super) use lens::{editable, field};

/// Views in a row. A string literal stands for itself.
macro_rules! row {
    ($($part:expr),* $(,)?) => { vec![$(leptos::prelude::IntoAny::into_any($part)),*].into_any() };
}
pub(super) use row;

/// A number that no other control has.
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
pub fn when<K: Data>(key: Memo<K>, draw: impl Fn(K) -> AnyView + Send + Sync + 'static) -> AnyView {
    live(move || {
        let key = key.get();
        untrack(|| draw(key))
    })
}

pub fn shown_if(condition: Memo<bool>, draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    when(condition, move |holds| if holds { draw() } else { nothing() })
}

/// One view for each id, kept for as long as the id is.
pub fn each(ids: Memo<Vec<Id>>, draw: impl Fn(Id) -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    fn shared(ids: Memo<Vec<Id>>, draw: Arc<dyn Fn(Id) -> Option<AnyView> + Send + Sync>) -> AnyView {
        view! { <For each=move || ids.get() key=|id| *id children=move |id| draw(id) /> }.into_any()
    }
    shared(ids, Arc::new(draw))
}

/// One view for each entry of a list whose entries have no ids.
pub fn each_index<T: Data>(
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

/// A link that is meant to be pressed several times in a row. Any other button ignores the second click of two.
pub fn repeating_link(label: &'static str, act: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class="link" data-repeats on:click=move |_| act()>{label}</button> }
        .into_any()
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
    let label = label.into();
    folded(remembered_fold(&label), label, content)
}

/// For content that may be long. It is drawn only while the fold is open.
pub fn fold_drawn_late(label: &'static str, draw: fn() -> AnyView) -> AnyView {
    let is_open = remembered_fold(label);
    folded(is_open, label.to_owned(), shown_if(Memo::new(move |_| is_open.get()), draw))
}

/// Whether the fold with this label is open. Figures in a label may change.
fn remembered_fold(label: &str) -> RwSignal<bool> {
    let name = format!("fold {}", label.replace(|c: char| c.is_ascii_digit(), ""));
    super::state::App::get().remembered.signal(&name, false)
}

fn folded(is_open: RwSignal<bool>, label: String, content: AnyView) -> AnyView {
    let toggled = move |event: web_sys::Event| {
        is_open.try_set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    };
    // The browser tells of a toggle a moment late, and a redraw before that would undo it.
    let clicked = move |event: web_sys::MouseEvent| {
        let details = event_target::<web_sys::Element>(&event).parent_element();
        is_open.try_set(details.is_some_and(|details| !details.has_attribute("open")));
    };
    view! { <details class="plain" open=is_open.get_untracked() on:toggle=toggled><summary on:click=clicked>{label}</summary>{content}</details> }.into_any()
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
    take: impl Fn(Result<Vec<crate::worker::jobs::Upload>, String>) + Clone + 'static,
) -> AnyView {
    picker(label, multiple, false, take)
}

pub fn folder_picker(
    label: &'static str,
    take: impl Fn(Result<Vec<crate::worker::jobs::Upload>, String>) + Clone + 'static,
) -> AnyView {
    picker(label, true, true, take)
}

fn picker(
    label: &'static str,
    multiple: bool,
    is_for_folder: bool,
    take: impl Fn(Result<Vec<crate::worker::jobs::Upload>, String>) + Clone + 'static,
) -> AnyView {
    let app = super::state::App::get();
    let picked = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        super::uploads::picked(app, &input, take.clone());
        // Otherwise the same file, changed meanwhile, could not be chosen again.
        input.set_value("");
    };
    let input = view! { <input type="file" class="hidden" multiple=multiple on:change=picked /> };
    view! { <label class="button picker">{label}{input.attr("webkitdirectory", is_for_folder)}</label> }
        .into_any()
}
