//! The bar at the top: what is open, the ways to open something else, and the ways out.

use leptos::prelude::*;

use super::controls::{Lens, button, field, link, list, menu, nothing, row, span, when};
use super::memo::Memo;
use super::state::{App, Dialog, Status, Tab};
use super::{host, survey};
use crate::choice::Choice;
use crate::design::Design;
use crate::design::examples::{Blank, Example};

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Design,
    Brief,
    Survey,
}

pub fn top_bar(app: App) -> AnyView {
    let screen = Memo::new(move |_| match (app.survey.is_shown.get(), app.read(|design| design.is_brief)) {
        (true, _) => Screen::Survey,
        (false, true) => Screen::Brief,
        (false, false) => Screen::Design,
    });
    let is_survey = Memo::new(move |_| screen.get() == Screen::Survey);
    let new = move || app.begin_brief(Design::brief(Blank::ServiceBus, false, app.now));
    let export = move || {
        app.tab.set(Tab::Export);
        host::reveal(vec!["#tab-export".to_owned()]);
    };
    let ways_out = move |screen| match screen {
        Screen::Design => {
            row![opener(app, "button", "Share", Dialog::Share), button("button primary", "Export", export)]
        }
        Screen::Brief => button("button", "Cancel", move || app.cancel_brief()),
        Screen::Survey => survey::ways_out(app),
    };
    view! {
        <header class="top">
            <h1><img src="icon.svg" alt="" width="22" height="22" /><span>"Scalewright"</span></h1>
            {when(is_survey, move |is_survey| if is_survey { span("design-name muted", "Survey") } else { name(app) })}
            <nav aria-label="Design">
                {when(is_survey, move |is_survey| if is_survey { nothing() } else { row![travel(app, true), travel(app, false)] })}
                {button("quiet", "New", new)}
                {menu("quiet", "Open", things_to_open(app))}
                {opener(app, "quiet", "Help", Dialog::Help("guide.md".to_owned()))}
                {when(screen, ways_out)}
            </nav>
        </header>
    }
    .into_any()
}

fn opener(app: App, class: &'static str, label: &'static str, dialog: Dialog) -> AnyView {
    button(class, label, move || app.dialog.set(Some(dialog.clone())))
}

fn name(app: App) -> AnyView {
    let design = Lens::design();
    let status = move || match app.saving.status() {
        Status::Untouched => "",
        Status::Saving => "Saving…",
        Status::Saved if app.errands.is_changing() => "Saving…",
        Status::Saved => "Saved in this browser",
        Status::Failed => "Not saved",
        Status::ChangedElsewhere => "Changed or deleted in another tab",
    };
    let has_survey = Memo::new(move |_| app.survey.rows.with(|rows| !rows.is_empty()));
    view! {
        {when(has_survey, move |has_survey| if has_survey { link("‹ Survey", move || app.show_survey()) } else { nothing() })}
        <span class="design-name">{field!(design.name).text(("Design name", "Names the design in this browser, in links and in files."))}</span>
        <span class="status muted">{status}</span>
    }
    .into_any()
}

/// The field keeps the focus, so that text which it has not taken is what gets undone.
fn travel(app: App, back: bool) -> AnyView {
    let label = if back { "Undo" } else { "Redo" };
    view! {
        <button type="button" class="quiet travel" class:forward=!back aria-label=label title=label data-repeats disabled=move || !app.can_travel(back)
            on:mousedown=|event| event.prevent_default() on:click=move |_| app.travel(back)>
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M6 2.5 2.5 6 6 9.5M2.5 6h7a3.75 3.75 0 0 1 0 7.5H7"></path></svg>
        </button>
    }
    .into_any()
}

fn things_to_open(app: App) -> AnyView {
    let examples = |is_alibaba: bool| {
        let offered = Example::ALL.iter().filter(move |example| example.is_alibaba() == is_alibaba);
        list(offered.map(|example| {
            button("", example.title(), move || app.switch_to(example.to_learn_from(app.now).into(), None))
        }))
    };
    let files = move || {
        app.survey.is_shown.set(false);
        app.dialog.set(Some(Dialog::Open));
    };
    row![
        button("", "Files or a folder…", files),
        opener(app, "", "Saved designs…", Dialog::Designs),
        button("", "Survey an estate…", move || app.show_survey()),
        span("menu-title", "Azure examples"),
        examples(false),
        button("", "A made-up estate", move || app.survey_sample()),
        span("menu-title", "Alibaba Cloud examples"),
        examples(true),
    ]
}
