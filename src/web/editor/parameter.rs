//! The field for one parameter or variable of the opened files. Only the worker can apply its value.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;

use crate::design::Document;
use crate::finding::Place;
use crate::source::Input;
use crate::web::controls::{Control, Entered, div, row, shown_if};
use crate::web::memo::Memo;
use crate::web::state::{App, Hand};
use crate::web::worker;

#[derive(Clone, Copy)]
struct Parameter {
    app: App,
    name: StoredValue<String>,
    hand: Hand,
    /// The remarks on the text that is being typed, once the design shows its value.
    previewed: StoredValue<Option<Vec<String>>>,
    /// The text that was entered, until the list of inputs has caught up with it.
    entered: RwSignal<Option<String>>,
}

/// `is_listing` holds while `inputs` are of an earlier design.
pub fn line(app: App, inputs: Memo<Vec<Input>>, is_listing: Memo<bool>, name: String) -> AnyView {
    let (name, entered) = (StoredValue::new(name), RwSignal::new(None));
    let parameter =
        Parameter { app, name, hand: Hand::default(), previewed: StoredValue::new(None), entered };
    let input = move || {
        inputs
            .with(|all| all.iter().find(|input| input.name == name.get_value()).cloned())
            .unwrap_or_default()
    };
    Effect::new(move || {
        if entered.with(Option::is_some) && !app.is_giving(&name.get_value()) && !is_listing.get() {
            entered.set(None);
        }
    });
    let hear = move |what: Entered| match what {
        Entered::Key(text) => parameter.preview(text),
        Entered::Done(text, refuse) => parameter.give(text, refuse),
        Entered::Abandoned => app.cancel_gesture(),
    };
    let about = (
        "Parameter value",
        "A number, true or false, or text. A list or an object is typed as in a values file.",
    );
    let field = Control::loose(about, move || entered.get().unwrap_or_else(|| input().given))
        .input_on_leaving(untrack(input).allowed, Box::new(hear));
    let is_overruled =
        Memo::new(move |_| app.document.with(|document| is_overruled(document, &name.get_value())));
    let overruled = shown_if(is_overruled, || {
        div(
            "conversion",
            row!["You have edited a field that it feeds. Your edit counts, and Export writes it."],
        )
    });
    view! { <div class="sentence" role="group" aria-label=name.get_value()><code>{name.get_value()}</code>" = "{field}{overruled}</div> }.into_any()
}

impl Parameter {
    /// Shows the value of text that is still being typed, as a part of the gesture.
    fn preview(self, text: String) {
        let (app, name) = (self.app, self.name.get_value());
        let show = move |result: Result<(Document, Vec<String>), String>| {
            app.afresh(|| {
                let Ok((changed, remarks)) = result else { return };
                app.replace(changed);
                self.previewed.set_value(Some(remarks));
            });
        };
        // The step owns the task, so no answer can come after the step has been dropped.
        let task = Cell::new(None);
        let step = move || {
            self.previewed.set_value(None);
            task.set(Some(worker::start(&app.typing_job(app.basis(), &name, &text), |_| {}, show)));
        };
        app.take_step(self.hand, Rc::new(step));
    }

    fn give(self, text: String, refuse: Box<dyn FnOnce(String)>) {
        let app = self.app;
        self.entered.set(Some(text.clone()));
        // The preview is the edit, unless something that was asked for earlier has yet to happen.
        if let Some(remarks) = self.previewed.get_value().filter(|_| untrack(|| app.errands.is_idle())) {
            app.end_gesture();
            return app.tell_all(&remarks);
        }
        app.cancel_gesture();
        app.give_value(self.name.get_value(), text, refuse);
    }
}

/// Whether the user has edited a field that this parameter gives its value.
fn is_overruled(document: &Document, name: &str) -> bool {
    let Some((origin, read)) =
        document.origin.as_ref().and_then(|origin| Some((origin, origin.policy.as_ref()?)))
    else {
        return false;
    };
    let is_fed = |place: &Place| {
        let mut sources = origin
            .fields
            .iter()
            .filter(|(own, _)| own == place)
            .filter_map(|(_, source)| source.split_once(", "));
        sources.any(|(expression, _)| {
            expression
                .split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
                .any(|word| word == name)
        })
    };
    let own = document.design.policy().knobs();
    let fed = read.knobs().into_iter().filter(|knob| is_fed(&knob.place));
    fed.into_iter()
        .any(|knob| own.iter().any(|edited| edited.place == knob.place && edited.value() != knob.value()))
}
