//! The card for the scaled resource and the setting's own fields.

use leptos::prelude::*;

use super::condition;
use crate::azure::{Kind, Setting, Value, symbolic};
use crate::choice::Choice;
use crate::web::controls::{
    About, Part, div, editable, labelled, live_text, more, nothing, row, shown_if, when,
};
use crate::web::editor;
use crate::web::state::App;
use crate::words;

/// Typing a name or an id can change the kind, so no field that takes either is drawn again when it does.
pub fn card(setting: Part<Setting>) -> AnyView {
    let is_namespace = setting.memo(|setting| setting.target.kind == Kind::ServiceBus);
    let name = setting.field(|setting| setting.target.name().to_owned(), Value::TargetName);
    let partitions = move || partitions(setting);
    let name = name.symbolic((
        "Resource name",
        "The name of the resource that is scaled. You can paste its id or its address.",
    ));
    // A name that is typed over a parameter is that parameter's value, so that all who use it get it.
    let app = App::get();
    let finish = move || {
        let given = app.document.with_untracked(|document| {
            document.origin.as_ref()?.renamed_by_parameter(document.design.policy())
        });
        given.into_iter().for_each(|(parameter, text)| app.give_value(parameter, text, |_| {}));
    };
    let entered = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" {
            finish();
        }
    };
    let sentence = row![
        live_text(move || if is_namespace.get() { "Namespace " } else { "Resource " }.to_owned()),
        view! { <span on:focusout=move |_| finish() on:keyup=entered>{name}</span> },
        shown_if(is_namespace, partitions),
        ", scaled by ",
        scaling(setting)
    ];
    let content = row![
        div(
            "card-title",
            live_text(move || setting.with(|setting| format!("Azure {}", setting.target.kind.words())))
        ),
        div("sentence", sentence),
        more("Details of the resource and the setting", details(setting)),
    ];
    editor::card("Resource".into(), content)
}

fn scaling(setting: Part<Setting>) -> AnyView {
    let size = move || {
        let size = setting.field(|setting| setting.manual.unwrap_or(1), Value::ManualSize);
        row![" at ", condition::size(setting, size, ("Size", "The size that is set by hand."))]
    };
    let about = (
        "How it is scaled",
        "By conditions and rules, by hand, or with the setting deployed and not enabled.",
    );
    row![
        setting.field(Setting::scaling, Value::Scaling).choose(about),
        shown_if(setting.memo(|setting| setting.manual.is_some()), size)
    ]
}

fn details(setting: Part<Setting>) -> AnyView {
    const OWN_SCOPE: &str = "Leave empty to use the one that you deploy to.";
    let scope = |label: &'static str, usual: &'static str, value: fn(String) -> Value, about: About| {
        let get = move |setting: &Setting| {
            setting.target.segment(label).filter(|text| *text != usual).unwrap_or_default().to_owned()
        };
        setting.field(get, value).symbolic(about)
    };
    let kind = editable!(setting.target.kind, Value::Kind);
    let of_kind = when(kind.memo(|kind| *kind), move |kind| match kind {
        Kind::ServiceBus => namespace_details(setting),
        Kind::ScaleSet => scale_set_details(setting),
        Kind::AppServicePlan | Kind::Other => nothing(),
    });
    let name = ("Setting name", "The name of the autoscale setting itself.");
    let location = ("Location", "Such as westeurope. Leave empty to use the resource group's.");
    let id = ("Resource id", "Paste the id of any resource that autoscale supports.");
    row![
        labelled(
            "Kind",
            kind.choose(("Kind of resource", "Decides the metrics, the sizes allowed and the billing."))
        ),
        labelled("Setting name", editable!(setting.name, Value::Name).symbolic(name)),
        labelled(
            "Subscription",
            scope(
                "subscriptions",
                symbolic::SUBSCRIPTION,
                Value::Subscription,
                ("Subscription id", OWN_SCOPE)
            )
        ),
        labelled(
            "Resource group",
            scope("resourceGroups", symbolic::GROUP, Value::ResourceGroup, ("Resource group", OWN_SCOPE))
        ),
        labelled("Location", editable!(setting.location, Value::Location).symbolic(location)),
        labelled("Resource id", editable!(setting.target.id, Value::TargetId).symbolic(id)),
        of_kind,
        labelled(
            "Tags",
            editable!(setting.tags, Value::Tags).pairs("+ Add tag", "A tag on the autoscale setting.")
        ),
    ]
}

fn namespace_details(setting: Part<Setting>) -> AnyView {
    let about = ("Queue", "A queue for an export to create, if it creates the namespace too.");
    labelled("Queue", editable!(setting.target.queue, Value::Queue).symbolic(about))
}

fn scale_set_details(setting: Part<Setting>) -> AnyView {
    let mode = setting.field(|setting| setting.predictive.unwrap_or_default().mode, Value::Predictive);
    let look_ahead =
        setting.field(|setting| setting.predictive.unwrap_or_default().look_ahead, Value::LookAhead);
    let fields = row![
        mode.choose(("Predictive autoscale", "Exported as set here. The preview runs without it.")),
        " ahead by ",
        look_ahead.optional_duration(("Look-ahead time", "From 1 to 60 minutes."))
    ];
    labelled("Predictive", fields)
}

pub fn partitions(setting: Part<Setting>) -> AnyView {
    let about = ("Partitions", "Fixed when the namespace is created. They multiply the ladder of sizes.");
    let choices = [1, 2, 4].map(|count| (count, words::count(count, "partition"))).into();
    row![
        " with ",
        editable!(setting.target.partitions, Value::Partitions).pick(about, choices, i64::to_string)
    ]
}
