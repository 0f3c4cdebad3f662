//! The editor for an Azure autoscale setting.

mod condition;
mod resource;
mod rule;

use leptos::prelude::*;

use super::card;
use crate::azure::{Setting, Webhook, symbolic};
use crate::finding::Place;
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::{
    About, Control, button, div, each, each_index, file_picker, heading, labelled, link, list, menu, more,
    nothing, remove_button, row, when,
};
use crate::web::lens::{Lens, field};
use crate::web::opening;
use crate::web::state::{App, reveal};

pub fn editor(setting: Lens<Setting>) -> AnyView {
    let app = setting.app;
    let add = move || {
        let office = Weekly::between(Days::WEEKDAYS, TimeOfDay::new(8, 0), TimeOfDay::new(18, 0));
        let zone = app.zones().first().map_or("UTC".to_owned(), |zone| zone.name().to_owned());
        setting.update(|it| reveal(&Place::item(it.add_window("Working hours", office, &zone), "name")));
    };
    let conditions = move |manual: bool| {
        if manual {
            return div(
                "hint",
                row!["The conditions are kept, and do not run while the size is set by hand."],
            );
        }
        let ids = setting.memo(|it| it.conditions().iter().map(|profile| profile.id).collect());
        row![
            heading("Conditions", link("+ Add condition", add)),
            each(ids, move |id| condition::card(setting, id))
        ]
    };
    row![
        parameters(app, setting),
        resource::resource(setting),
        when(setting.memo(|it| it.manual.is_some()), conditions),
        notifications(setting)
    ]
}

impl Lens<String> {
    /// Text whose parts may be known only at deployment. Those show between ‹ and ›, and survive edits around them.
    fn symbolic(self, about: About) -> AnyView {
        let parse = move |typed: &str| Ok(symbolic::from_readable(typed, &self.get()));
        self.typed(about, Vec::new(), Box::new(|text| symbolic::readable(text)), Box::new(parse))
    }
}

/// Asks for each parameter that behaviour needs and the template does not give.
fn parameters(app: App, setting: Lens<Setting>) -> AnyView {
    let ask = move |name: String| {
        let typed = RwSignal::new(String::new());
        let control = Control::loose(
            ("Parameter value", "Typed as the template declares it: a number, true or false, text, or JSON."),
            move || typed.get(),
        );
        let label = name.clone();
        let give = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            let given = app
                .document
                .get_untracked()
                .with_parameters(|source| source.set_parameter(&name, &typed.get_untracked()), app.now);
            given.map(|document| _ = app.replace(document)).unwrap_or_else(|cause| app.complain(cause));
        };
        let input = control.input(
            Vec::new(),
            Box::new(move |text, _| {
                typed.set(text.to_owned());
                Ok(())
            }),
        );
        view! { <form class="sentence" aria-label=label.clone() on:submit=give><code>{label.clone()}</code>" = "{input}" "<button class="link">"Set"</button></form> }.into_any()
    };
    let take = move |files: Result<Vec<opening::File>, String>| {
        files.and_then(|files| opening::open(app, &files)).unwrap_or_else(|cause| app.complain(cause))
    };
    when(setting.memo(Setting::missing_parameters), move |names| {
        match names.is_empty() || app.document.with(|it| it.source.is_none()) {
            true => nothing(),
            false => div(
                "card attention",
                row![
                    div("card-title", row!["The template needs these values"]),
                    list(names.into_iter().map(ask)),
                    file_picker("Choose a parameters file", false, take)
                ],
            ),
        }
    })
}

fn notifications(setting: Lens<Setting>) -> AnyView {
    let (emails, webhooks) = (field!(setting.emails), field!(setting.webhooks));
    let email = move |address: Lens<String>, index| {
        let address = address.symbolic(("E-mail address", "Azure writes to it on every scale action."));
        div(
            "card",
            row![
                div("corner", remove_button("this address", move || emails.remove(index))),
                div("sentence padded", row!["E-mail ", address, " on every scale action"])
            ],
        )
    };
    let webhook = move |webhook: Lens<Webhook>, index| {
        let properties = labelled(
            "Properties",
            field!(webhook.properties).pairs("+ Add property", "Sent along with each call."),
        );
        let address = field!(webhook.uri).named("webhooks").symbolic((
            "Webhook address",
            "Called on every scale action. Links leave it out unless you ask.",
        ));
        card(
            "Webhook".into(),
            row![
                div("sentence padded", row!["Call ", address]),
                more(
                    "More about this webhook",
                    row![properties, link("Delete webhook", move || webhooks.remove(index))]
                )
            ],
        )
    };
    let kinds = row![
        button("", "E-mail address", move || emails.update(|it| it.push("ops@example.com".to_owned()))),
        button("", "Webhook", move || webhooks.update(
            |it| it.push(Webhook { uri: "https://example.com/hook".to_owned(), properties: Vec::new() })
        )),
    ];
    row![
        heading("Notifications", menu("link", "+ Add notification", kinds)),
        each_index(emails, email),
        each_index(webhooks, webhook)
    ]
}
