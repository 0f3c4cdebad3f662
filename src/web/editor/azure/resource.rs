//! The card for the scaled resource and the setting's own fields.

use leptos::prelude::*;

use crate::azure::{Kind, Predictive, Setting, Target, symbolic};
use crate::choice::Choice;
use crate::web::controls::{About, div, labelled, more, nothing, row, when};
use crate::web::editor::card;
use crate::web::lens::{Lens, field};
use crate::words;

pub fn resource(setting: Lens<Setting>) -> AnyView {
    let target = field!(setting.target);
    let body = move |kind: Kind| {
        let name = target.map(|it| it.name().to_owned(), |it, name| it.rename(&name)).named("target");
        let name = name.symbolic(("Resource name", "The name of the resource that is scaled."));
        let partitions = setting.map(|it| it.target.partitions, Setting::set_partitions).named("partitions");
        let choices = [1, 2, 4].map(|count| (count, words::count(count, "partition"))).into();
        let about = ("Partitions", "Fixed when the namespace is created. They multiply the ladder of sizes.");
        let subject = match kind {
            Kind::ServiceBus => {
                row!["Namespace ", name, " with ", partitions.pick(about, choices, i64::to_string)]
            }
            _ => row!["Resource ", name],
        };
        row![
            div("card-title", row![format!("Azure {}", kind.words())]),
            div("sentence", row![subject, ", scaled by ", mode(setting)]),
            more("Details of the resource and the setting", details(setting, target, kind)),
        ]
    };
    card("Resource".into(), when(target.memo(|it| it.kind), body))
}

fn mode(setting: Lens<Setting>) -> AnyView {
    const CASES: [&str; 3] = ["custom autoscale", "manual scale", "nothing (autoscale off)"];
    let get = |it: &Setting| CASES[if it.manual.is_some() { 1 } else { 2 * usize::from(!it.is_on()) }];
    let set = |it: &mut Setting, case: &str| {
        let size = it.target.sizes().at_least(it.default_condition().map_or(1, |profile| profile.default));
        (it.manual, it.enabled) = ((case == CASES[1]).then_some(size), Some(case != CASES[2]));
    };
    let size = move |manual: bool| {
        let size =
            setting.map(|it| it.manual.unwrap_or(1), |it, size| it.manual = Some(size)).named("manual");
        if manual {
            row![" at ", super::condition::size(setting, size, ("Size", "The size that is set by hand."))]
        } else {
            nothing()
        }
    };
    let about = (
        "How it is scaled",
        "By conditions and rules, by hand, or with the setting deployed and not enabled.",
    );
    row![
        setting.named("enabled").mode(about, &CASES, get, set),
        when(setting.memo(|it| it.manual.is_some()), size)
    ]
}

fn details(setting: Lens<Setting>, target: Lens<Target>, kind: Kind) -> AnyView {
    let segment = |label: &'static str, unknown: &'static str, about: About| {
        let get = move |it: &Target| {
            it.segment(label).filter(|text| *text != unknown).unwrap_or_default().to_owned()
        };
        target
            .map(get, move |it, text| {
                it.set_segment(Some(label), if text.is_empty() { unknown } else { &text })
            })
            .symbolic(about)
    };
    let id = target.map(|it| it.id.clone(), |it, id| it.set_id(&id));
    let kinds = target.map(|it| it.kind, |it, kind| it.set_kind(kind));
    let of_namespace = || {
        let declared = (
            "Deploy the namespace too",
            "Otherwise exports hold the setting alone, for a namespace that exists.",
        );
        row![
            labelled("Template", field!(target.declared).checkbox(declared)),
            labelled(
                "Queue",
                field!(target.queue).symbolic(("Queue", "A queue to create with the namespace, if any."))
            )
        ]
    };
    let of_scale_set = || {
        let predictive = setting.map(
            |it| it.predictive.unwrap_or_default(),
            |it, value| it.predictive = Some(value).filter(|it| *it != Predictive::default()),
        );
        let mode = field!(predictive.mode)
            .named("predictive")
            .choose(("Predictive autoscale", "Exported as set here. The preview runs without it."));
        labelled(
            "Predictive",
            row![
                mode,
                " ahead by ",
                field!(predictive.look_ahead).optional_duration(("Look-ahead time", "From 1 to 60 minutes."))
            ],
        )
    };
    row![
        labelled(
            "Kind",
            kinds.choose(("Kind of resource", "Decides the metrics, the sizes allowed and the billing."))
        ),
        labelled(
            "Setting name",
            field!(setting.name).symbolic(("Setting name", "The name of the autoscale setting itself."))
        ),
        labelled(
            "Subscription",
            segment(
                "subscriptions",
                symbolic::SUBSCRIPTION,
                ("Subscription id", "Leave empty to use the one that you deploy to.")
            )
        ),
        labelled(
            "Resource group",
            segment(
                "resourceGroups",
                symbolic::GROUP,
                ("Resource group", "Leave empty to use the one that you deploy to.")
            )
        ),
        labelled(
            "Location",
            field!(setting.location)
                .symbolic(("Location", "Such as westeurope. Leave empty to use the resource group's."))
        ),
        labelled(
            "Resource id",
            id.symbolic(("Resource id", "Paste the id of any resource that autoscale supports."))
        ),
        match kind {
            Kind::ServiceBus => of_namespace(),
            Kind::ScaleSet => of_scale_set(),
            _ => nothing(),
        },
        labelled("Tags", field!(setting.tags).pairs("+ Add tag", "A tag on the autoscale setting.")),
    ]
}
