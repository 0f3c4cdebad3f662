//! The card for the parameters of an opened template that its policy needs.

use leptos::prelude::*;

use crate::azure::formats::arm::{Parameter, Source};
use crate::web::controls::{Control, div, file_picker, live_text, nothing, when};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::state::App;

pub fn card(app: App) -> AnyView {
    let source = Memo::new(move |_| app.document.with(|document| document.source.clone()));
    let all = Memo::new(move |_| {
        source.with(|source| {
            source.as_ref().map(Source::parameters_in_use).and_then(Result::ok).unwrap_or_default()
        })
    });
    // One that has been listed stays, so that it does not vanish while it is being typed.
    let names = Memo::new(move |listed: Option<&Vec<String>>| {
        let mut names = listed.cloned().unwrap_or_default();
        let new: Vec<String> = all
            .get()
            .into_iter()
            .map(|parameter| parameter.name)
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

fn line(app: App, all: Memo<Vec<Parameter>>, source: Memo<Option<Source>>, name: String) -> AnyView {
    let allowed = all.with_untracked(|all| {
        all.iter().find(|parameter| parameter.name == name).map(|parameter| parameter.allowed.clone())
    });
    let name = StoredValue::new(name);
    let value =
        move || source.with(|source| source.as_ref()?.value_of(&name.get_value())).unwrap_or_default();
    let give = move |text: &str| {
        let mut document = app.document.get_untracked();
        let remarks = document.type_parameter(&name.get_value(), text, app.now)?;
        app.replace(document);
        app.tell_all(&remarks);
        Ok(())
    };
    let about =
        ("Parameter value", "Typed as the template declares it: a number, true or false, text, or JSON.");
    let input = Control::loose(about, value).input(allowed.unwrap_or_default(), give);
    view! { <div class="sentence" role="group" aria-label=name.get_value()><code>{name.get_value()}</code>" = "{input}</div> }.into_any()
}
