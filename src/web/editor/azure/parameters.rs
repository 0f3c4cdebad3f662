//! The card for the parameters of an opened template that its policy needs.

use leptos::prelude::*;

use crate::azure::formats::arm::Source;
use crate::source::Input;
use crate::web::controls::{Control, div, file_picker, live_text, nothing, when};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::worker::Json;
use crate::worker::jobs::ListParameters;

/// The page reads a template and its parameters at every key while they have no more bytes than this.
const SHORT: usize = 100_000;

fn is_short(source: &Source) -> bool {
    source.text.len() + source.parameters.as_ref().map_or(0, |text| text.len()) <= SHORT
}

pub fn card(app: App) -> AnyView {
    let source = Memo::new(move |_| app.document.with(|document| document.source.clone()));
    let job = move || Some(ListParameters { source: Json(source.get().filter(|source| !is_short(source))?) });
    let listed = Remote::new(0, job, |_, parameters| parameters);
    let all = Memo::new(move |_| {
        source
            .with(|source| match source {
                Some(source) if is_short(source) => source.parameters_with_values().ok(),
                _ => listed.latest()?.ok(),
            })
            .unwrap_or_default()
    });
    // One that has been listed stays, so that it does not vanish while it is being typed.
    let names = Memo::new(move |listed: Option<&Vec<String>>| {
        let mut names = listed.cloned().unwrap_or_default();
        let new: Vec<String> = all
            .get()
            .into_iter()
            .map(|(parameter, _)| parameter.name)
            .filter(|name| !names.contains(name))
            .collect();
        names.extend(new);
        names
    });
    let is_waiting = Memo::new(move |_| {
        app.read(|design| {
            design.policy().azure().is_some_and(|setting| !setting.missing_parameters().is_empty())
        })
    });
    when(Memo::new(move |_| names.with(Vec::is_empty)), move |has_none| {
        if has_none {
            return nothing();
        }
        let title = move || {
            if is_waiting.get() { "The template needs these values" } else { "Template parameters" }
                .to_owned()
        };
        view! {
            <div class="card parameters" class:attention=move || is_waiting.get()>
                {div("card-title", live_text(title))}
                <For each=move || names.get() key=String::clone children=move |name| line(app, all, source, name) />
                {file_picker("Choose a parameters file", false, move |files| opening::open_or_complain(app, files))}
            </div>
        }
        .into_any()
    })
}

fn line(app: App, all: Memo<Vec<(Input, String)>>, source: Memo<Option<Source>>, name: String) -> AnyView {
    let name = StoredValue::new(name);
    let listed =
        move || all.with(|all| all.iter().find(|(parameter, _)| parameter.name == name.get_value()).cloned());
    let allowed = untrack(listed).map(|(parameter, _)| parameter.allowed).unwrap_or_default();
    let value = move || match source.get() {
        Some(source) if is_short(&source) => source.value_of(&name.get_value()).unwrap_or_default(),
        _ => listed().map(|(_, value)| value).unwrap_or_default(),
    };
    let give = move |text: &str| {
        let mut document = app.document.get_untracked();
        let remarks = document.type_parameter(&name.get_value(), text, app.now)?;
        app.replace(document);
        app.tell_all(&remarks);
        Ok(())
    };
    let about =
        ("Parameter value", "Typed as the template declares it: a number, true or false, text, or JSON.");
    let control = Control::loose(about, value);
    let input = if source.with_untracked(|source| source.as_ref().is_none_or(is_short)) {
        control.input(allowed, give)
    } else {
        control.input_on_leaving(Box::new(move |text| app.give_parameter(name.get_value(), text)))
    };
    view! { <div class="sentence" role="group" aria-label=name.get_value()><code>{name.get_value()}</code>" = "{input}</div> }.into_any()
}
