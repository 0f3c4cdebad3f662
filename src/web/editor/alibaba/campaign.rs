//! The form that adds a raise of the minimum and its release together.

use leptos::prelude::*;

use crate::alibaba::{Campaign, Edit, Group, New};
use crate::web::controls::{Lens, Part, button, div, link, row};
use crate::web::editor::card;

pub fn form(group: Part<Group>, is_open: RwSignal<bool>) -> AnyView {
    let app = group.app;
    let campaign = Lens::local(untrack(|| group.with(|group| group.usual_campaign(app.now))));
    let minimum =
        campaign.map(|campaign: &Campaign| campaign.minimum, |campaign, minimum| campaign.minimum = minimum);
    let start = campaign.map(|campaign| campaign.start, |campaign, start| campaign.start = start);
    let end = campaign.map(|campaign| campaign.end, |campaign, end| campaign.end = end);
    let zone = campaign.map(|campaign| campaign.zone.clone(), |campaign, zone| campaign.zone = zone);
    let words = row![
        "Keep at least ",
        minimum.integer(("Campaign minimum", "The group's minimum during the window.")),
        " instances from ",
        start.date_time(("Campaign start", "Leave time for the instances to start.")),
        " to ",
        end.date_time(("Campaign end", "A second task then puts the minimum back.")),
        " in ",
        zone.zone("Campaign time zone"),
    ];
    let add = move || {
        let count = || untrack(|| group.with(|group| group.tasks.len()));
        let before = count();
        app.apply([Edit::Add(New::Campaign(untrack(|| campaign.get())))]);
        is_open.set(count() == before);
    };
    let actions =
        row![button("button primary", "Add both tasks", add), link("Cancel", move || is_open.set(false))];
    card(
        "Campaign window".into(),
        row![
            div("card-title", row!["Campaign window"]),
            div("sentence", words),
            div("actions spaced", actions)
        ],
    )
}
