//! The card for the files that the policy was read from: which environment it is, and the values that it lacks.

use leptos::prelude::*;

use crate::web::controls::{Control, Options, div, file_picker, fold, list, live, nothing, row, span};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::state::App;
use crate::words;

pub fn card(app: App) -> AnyView {
    let configuration = Memo::new(move |_| app.document.with(|document| document.configuration.clone()));
    if configuration.with_untracked(Option::is_none) {
        return live(move || switch(app).map_or_else(nothing, |switch| div("card files", switch)));
    }
    let values = Memo::new(move |_| {
        app.document
            .with(|document| Some(document.configuration.as_ref()?.asked_values(document.design.policy())))
            .unwrap_or_default()
    });
    let is_waiting = move || values.with(|values| values.iter().any(|(_, text)| text.is_empty()));
    let summary = live(move || {
        let Some(configuration) = configuration.get() else { return nothing() };
        let paths = list(configuration.paths().map(|path| div("path", row![path.clone()])));
        let lacking = "To go to another environment, open the folder again.";
        row![
            div("sentence", row!["Read from ", span("path", configuration.environment.label())]),
            switch(app),
            list(configuration.remarks.iter().take(3).map(|remark| div("conversion", row![remark.clone()]))),
            fold(
                format!("{} kept with this design", words::count(configuration.paths().count(), "file")),
                row![
                    paths,
                    list(
                        configuration
                            .remarks
                            .iter()
                            .skip(3)
                            .map(|remark| div("conversion", row![remark.clone()]))
                    ),
                    app.choices.with(Option::is_none).then(|| div("conversion", row![lacking])),
                    file_picker("Choose another values file", false, move |files| opening::open_or_complain(
                        app, files
                    ))
                ]
            )
        ]
    });
    let names = move || values.get().into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    view! {
        <div class="card files parameters" role="group" aria-label="Files" class:attention=is_waiting>
            {summary}
            {move || is_waiting().then(|| div("card-title", row!["The policy needs these values"]))}
            <For each=names key=String::clone children=move |name| value_line(app, values, name) />
        </div>
    }
    .into_any()
}

/// `None` if the files held nothing else.
fn switch(app: App) -> Option<AnyView> {
    let (chosen, labels) = app
        .choices
        .with(|choices| choices.as_ref().map(|choices| (choices.chosen, choices.labels.clone())))?;
    if labels.len() < 2 || labels[0].environment.is_empty() {
        return None;
    }
    let options: Options = labels
        .iter()
        .enumerate()
        .map(|(index, label)| (index.to_string(), format!("{}: {}", label.environment, label.title)))
        .collect();
    let about = (
        "Environment and setting",
        "The others in the same files. Each keeps its own edits, and has its own patch.",
    );
    let go = move |index: &str| index.parse().into_iter().for_each(|index| opening::switch(app, index));
    Some(div(
        "sentence",
        Control::loose(about, move || chosen.to_string()).select(Signal::stored(options), Box::new(go)),
    ))
}

fn value_line(app: App, values: Memo<Vec<(String, String)>>, name: String) -> AnyView {
    let name = StoredValue::new(name);
    let text = move || {
        values
            .get()
            .into_iter()
            .find(|(other, _)| *other == name.get_value())
            .map(|(_, text)| text)
            .unwrap_or_default()
    };
    let about = (
        "Parameter value",
        "A number, true or false, or text. A list or an object is typed as in a values file.",
    );
    let input = Control::loose(about, text)
        .input_on_leaving(Box::new(move |text| app.give_parameter(name.get_value(), text)));
    view! { <div class="sentence" role="group" aria-label=name.get_value()><code>{name.get_value()}</code>" = "{input}</div> }.into_any()
}
