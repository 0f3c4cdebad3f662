//! The editor for an Azure autoscale setting.

mod condition;
mod ladder;
mod resource;
mod rule;

pub use resource::partitions;

use leptos::prelude::*;

use super::card;
use super::cards::cards;
use crate::azure::{Edit, Setting, Value, Webhook, symbolic};
use crate::time::Weekly;
use crate::web::controls::{
    About, Lens, Part, button, div, each_index, editable, field, heading, labelled, link, menu, more,
    remove_button, row, when,
};

pub fn editor(setting: Part<Setting>) -> AnyView {
    let app = setting.app;
    let add = move || {
        let zone = app.zones.get().first().map_or("UTC".to_owned(), |zone| zone.name().to_owned());
        app.apply([Edit::AddWindow {
            name: "Working hours".to_owned(),
            window: Weekly::office_hours(),
            zone,
            floor: None,
        }]);
    };
    let conditions = move |is_manual: bool| {
        if is_manual {
            return div(
                "hint",
                row!["The conditions are kept, and do not run while the size is set by hand."],
            );
        }
        let ids = setting.memo(|setting| setting.conditions().iter().map(|profile| profile.id).collect());
        row![
            heading("Conditions", link("+ Add condition", add)),
            cards(ids, None, move |id| condition::card(setting, id))
        ]
    };
    row![
        resource::card(setting),
        when(setting.memo(|setting| setting.manual.is_some()), conditions),
        notifications(setting)
    ]
}

impl Lens<String> {
    /// Text whose parts may be known only at deployment. Those show between ‹ and ›, and survive edits around them.
    fn symbolic(self, about: About) -> AnyView {
        let parse = move |typed: &str| Ok(symbolic::from_readable(typed.trim(), &self.get()));
        self.typed(about, Vec::new(), Box::new(|text| symbolic::readable(text)), Box::new(parse))
    }
}

fn notifications(setting: Part<Setting>) -> AnyView {
    let emails = editable!(setting.emails, Value::Emails);
    let webhooks = editable!(setting.webhooks, Value::Webhooks);
    let email = move |address: Lens<String>, index| {
        let address = address.symbolic(("E-mail address", "Azure writes to it on every scale action."));
        let remove = div("corner", remove_button("this address", move || emails.remove(index)));
        div("card", row![remove, div("sentence padded", row!["E-mail ", address, " on every scale action"])])
    };
    let webhook = move |webhook: Lens<Webhook>, index| {
        let properties =
            field!(webhook.properties).unplaced().pairs("+ Add property", "Sent along with each call.");
        let about = ("Webhook address", "Called on every scale action. Links leave it out unless you ask.");
        let rare =
            row![labelled("Properties", properties), link("Delete webhook", move || webhooks.remove(index))];
        let sentence = div("sentence padded", row!["Call ", field!(webhook.uri).symbolic(about)]);
        card("Webhook".into(), row![sentence, more("More about this webhook", rare)])
    };
    let new_webhook = || Webhook { uri: Webhook::PLACEHOLDER.to_owned(), properties: Vec::new() };
    let kinds = row![
        button("", "E-mail address", move || emails.update(|all| all.push("ops@example.com".to_owned()))),
        button("", "Webhook", move || webhooks.update(|all| all.push(new_webhook()))),
    ];
    row![
        heading("Notifications", menu("link", "+ Add notification", kinds)),
        each_index(emails, email),
        each_index(webhooks, webhook)
    ]
}
