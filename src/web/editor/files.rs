//! The card for the files that the policy was read from: what could not be read, its environment, and its values.

use leptos::prelude::*;

use super::parameter;
use crate::design::{Design, Document};
use crate::web::controls::{
    Control, Options, div, file_picker, fold, link, list, live, nothing, row, span, when,
};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::words;
use crate::worker::jobs::ListInputs;

const MOST_UNFOLDED: usize = 3;

pub fn card(app: App) -> AnyView {
    let has_origin = Memo::new(move |_| app.document.with(|document| document.origin.is_some()));
    when(has_origin, move |has_origin| if has_origin { with_origin(app) } else { nothing() })
}

/// What could not be read, which comes before all that could.
pub fn unread(places: &[String]) -> AnyView {
    if places.is_empty() {
        return nothing();
    }
    let lines = |places: &[String]| list(places.iter().map(|place| div("", row![place.clone()])));
    let (first, rest) = places.split_at(places.len().min(MOST_UNFOLDED));
    let more = (!rest.is_empty()).then(|| fold(format!("{} more", rest.len()), lines(rest)));
    view! { <div class="callout warning" role="group" aria-label="Not read"><b>"Not everything was read or used"</b>{lines(first)}{more}</div> }.into_any()
}

fn with_origin(app: App) -> AnyView {
    let origin = Memo::new(move |_| app.document.with(|document| document.origin.clone()));
    // One that has been listed stays, so that it does not vanish while it is being typed.
    let shown = StoredValue::new(Vec::new());
    let job = move || {
        let origin = origin.get()?;
        let policy =
            origin.policy.clone().unwrap_or_else(|| untrack(|| app.read(|design| design.policy().clone())));
        Some(ListInputs {
            document: Document { design: Design::new("", policy, app.now), origin: Some(origin) },
            held: app.project.held.get(),
            shown: shown.get_value(),
        })
    };
    let listed = Remote::new(0, job, |_, inputs| inputs);
    let inputs = Memo::new(move |_| listed.latest().and_then(Result::ok).unwrap_or_default());
    let is_listing = Memo::new(move |_| listed.is_working());
    let names = Memo::new(move |_| inputs.get().into_iter().map(|input| input.name).collect::<Vec<_>>());
    Effect::new(move || shown.set_value(names.get()));
    let is_waiting = Memo::new(move |_| app.read(|design| design.policy().lacks_values()));
    let summary = live(move || {
        let (Some(origin), held) = (origin.get(), app.project.held.get()) else { return nothing() };
        let places = held.as_ref().map_or(&[][..], |held| &held.unread);
        let remarks =
            |range: &[String]| list(range.iter().map(|remark| div("conversion", row![remark.clone()])));
        let all = held.as_ref().map_or(&[][..], |held| &held.remarks);
        let (first, rest) = all.split_at(all.len().min(MOST_UNFOLDED));
        let keeping = match (&origin.kept, &held) {
            (Some(_), _) => row![
                "This design keeps their whole text, secrets included. ",
                link("Forget the files", move || app.forget_files())
            ],
            (None, Some(_)) => row!["They stay in this tab, and are not stored with the design."],
            (None, None) => row![
                "The design holds only their paths. Drop them on the page again to give values or take a patch."
            ],
        };
        let label = if origin.is_pasted { "pasted text".to_owned() } else { origin.environment.label() };
        let paths = list(origin.paths.iter().map(|path| div("path", row![path.clone()])));
        let title = format!(
            "{}{}",
            words::count(origin.paths.len(), "file"),
            if origin.kept.is_some() { ", kept with this design" } else { "" }
        );
        row![
            unread(places),
            div("sentence", row!["Read from ", span("path", label)]),
            switch(app, origin.key()),
            remarks(first),
            fold(
                title,
                row![
                    paths,
                    remarks(rest),
                    div("conversion", keeping),
                    values_picker(app, "Choose another values file")
                ]
            ),
        ]
    });
    let asking = move || is_waiting.get().then(|| div("card-title", row!["The policy needs these values"]));
    view! {
        <div class="card files parameters" role="group" aria-label="Files" class:attention=move || is_waiting.get()>
            {summary}
            {asking}
            <For each=move || names.get() key=String::clone children=move |name| parameter::line(app, inputs, is_listing, name) />
            {move || is_waiting.get().then(|| values_picker(app, "Choose a values file"))}
        </div>
    }
    .into_any()
}

fn values_picker(app: App, label: &'static str) -> AnyView {
    file_picker(label, false, move |files| opening::open_or_complain(app, files))
}

/// Goes among what the files hold, and among the designs that were made of them. `None` if there is nothing else, and
/// until those designs are known, since a choice would otherwise open one afresh.
fn switch(app: App, own_key: String) -> Option<AnyView> {
    let held = app.project.held.get();
    let labels = held.iter().flat_map(|held| &held.labels).filter(|label| !label.key.is_empty());
    let mut choices: Vec<(String, String)> =
        labels.map(|label| (label.key.clone(), format!("{}: {}", label.environment, label.title))).collect();
    let siblings = app.project.siblings.get()?;
    for document in siblings.iter().map(|sibling| &sibling.document).chain([&app.document.get_untracked()]) {
        let Some(origin) =
            document.origin.as_ref().filter(|origin| choices.iter().all(|(key, _)| *key != origin.key()))
        else {
            continue;
        };
        choices.push((origin.key(), format!("{}: {}", origin.environment.label(), document.design.name)));
    }
    let chosen = choices.iter().position(|(key, _)| *key == own_key).filter(|_| choices.len() > 1)?;
    let options: Options =
        choices.iter().enumerate().map(|(index, (_, words))| (index.to_string(), words.clone())).collect();
    let go = move |index: &str| {
        let Some((key, _)) =
            index.parse().ok().filter(|index| *index != chosen).and_then(|index: usize| choices.get(index))
        else {
            return;
        };
        let has_key =
            |document: &Document| document.origin.as_ref().is_some_and(|origin| origin.key() == *key);
        if let Some(sibling) = siblings.iter().find(|sibling| has_key(&sibling.document)) {
            opening::go_to(app, sibling.id.clone(), sibling.document.clone());
        } else if let Some((held, place)) = held
            .clone()
            .and_then(|held| Some((held.clone(), held.labels.iter().position(|label| label.key == *key)?)))
        {
            opening::choose(app, held, place, None, Vec::new());
        }
    };
    let about = (
        "Environment and setting",
        "The others in the same files. Each keeps its own edits, and one patch has them all.",
    );
    Some(div(
        "sentence",
        Control::loose(about, move || chosen.to_string()).select(Signal::stored(options), Box::new(go)),
    ))
}
