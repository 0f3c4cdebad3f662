//! The named policies that are kept beside this one, and the ways to add one.

use leptos::prelude::*;

use crate::design::Design;
use crate::finding::Id;
use crate::web::controls::{
    Lens, button, cells, div, each, file_picker, fold, folder_picker, heading, link, live, nothing,
    remove_button, row, shown_if, table, titles,
};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::state::App;
use crate::{limits, words};

pub fn section(app: App) -> AnyView {
    let design = Lens::design();
    let slots = design.memo(|design| (0..design.alternatives.len() as Id).collect());
    let has_room = design.memo(|design| design.alternatives.len() < limits::ALTERNATIVES);
    let hint = "Keep up to four policies beside this one. Each gets a column in the table and a line on the chart, and goes along in links and in the review document.";
    row![
        heading("Kept beside it", nothing()),
        shown_if(design.memo(|design| design.alternatives.is_empty()), move || div("hint", row![hint])),
        each(slots, move |index| Some(line(design, index as usize))),
        shown_if(has_room, move || adders(app)),
    ]
}

/// Says so if there is no room for it.
pub fn keep(app: App, name: &str, other: &Design) {
    let mut refusal = None;
    app.edit(|design| refusal = design.add_alternative(name, other).err());
    refusal.into_iter().for_each(|cause| app.complain(cause));
}

fn adders(app: App) -> AnyView {
    let open = move |files: Result<_, String>| match files {
        Ok(files) => opening::open_alternative(app, files),
        Err(cause) => app.complain(cause),
    };
    let fixed = move || {
        let design = app.read(Design::clone);
        let size = design
            .compared_size
            .or(app.results.run.bounds.get().map(|bounds| bounds.fixed_size))
            .unwrap_or(design.policy().extent().1);
        let name = format!("A fixed {}", words::count(size, design.policy().unit()));
        keep(app, &name, &design.with_policy(design.policy().fixed_at(size)));
    };
    let copy = move || keep(app, "As it was", &app.read(Design::clone));
    let all = row![
        button("button", "Keep a copy of this policy", copy),
        button("button", "Add a fixed size", fixed),
        file_picker("Add from files", true, open),
        folder_picker("Add from a folder", open)
    ];
    div("actions spaced", all)
}

fn line(design: Lens<Design>, index: usize) -> AnyView {
    let app = design.app;
    let rename = move |design: &mut Design, name: String| {
        design
            .alternatives
            .get_mut(index)
            .into_iter()
            .for_each(|own| std::sync::Arc::make_mut(own).name.clone_from(&name));
    };
    let name = design.map(
        move |design| design.alternatives.get(index).map(|own| own.name.clone()).unwrap_or_default(),
        rename,
    );
    let changes: Memo<Vec<_>> = design.memo(move |design| {
        design.alternatives.get(index).map_or(Vec::new(), |own| own.policy.changes_to(design.policy()))
    });
    let differences = live(move || match changes.get() {
        none if none.is_empty() => div("hint", row!["No field differs yet."]),
        changes => {
            let label = format!(
                "{} from this policy",
                if changes.len() == 1 {
                    "1 field differs".to_owned()
                } else {
                    format!("{} fields differ", changes.len())
                }
            );
            let rows =
                changes.into_iter().map(|change| cells([change.what, change.before, change.after])).collect();
            untrack(|| fold(label, table("Changed fields", titles(&["Field", "There", "Here"]), rows)))
        }
    });
    let remove = move || {
        app.edit(|design| drop(design.alternatives.drain(index..(index + 1).min(design.alternatives.len()))))
    };
    let actions = row![
        link("Use it", move || app.edit(|design| design.take_alternative(index))),
        remove_button("this alternative", remove)
    ];
    let swatch = view! { <span class=format!("swatch tone-{index}")></span> };
    let title = row![
        swatch,
        name.text((
            "Name of the alternative",
            "Shown in the table, on the chart and in the review document."
        ))
    ];
    div("card alternative", row![div("bar", row![div("", title), div("actions", actions)]), differences])
}
