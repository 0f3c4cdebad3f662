//! The Export tab.

use leptos::prelude::*;

use super::findings;
use crate::azure::Kind;
use crate::chart::svg::escaped;
use crate::choice::Choice;
use crate::export::{Commands, Export, Extras, Format};
use crate::finding::{Id, Severity};
use crate::source::colours::{Piece, pieces};
use crate::source::files::name_of;
use crate::source::rewrite::Shared;
use crate::web::controls::{
    Control, Options, button, div, file_picker, fold, folder_picker, list, live, nothing, row, shown_if,
    span, when,
};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::web::{host, opening};
use crate::worker::jobs::{Finished, Wishes, WriteExport, Writing};

/// Longer text is cut on screen only.
const MOST_SHOWN: usize = 200_000;
const MOST_COLOURED: usize = 20_000;
const MOST_DIFF_LINES: usize = 2000;

const KEEPING: (&str, &str) = (
    "Keep the files' text in it",
    "The design file then gives a patch anywhere, and holds any secrets that the files hold.",
);
const ALERTS: (&str, &str) =
    ("Add alerts", "For staying at the maximum, for a failed scale action, and for Service Bus throttling.");
const CREATING: (&str, &str) =
    ("Create the namespace too", "Otherwise the export refers to a namespace that exists.");

pub fn panel(app: App) -> AnyView {
    let formats = Memo::new(move |_| app.document.with(|document| document.formats()));
    let (chosen, chosen_item) =
        (app.remembered.signal("format", None), app.remembered.signal("exported item", None::<Id>));
    // A task that has been deleted is no longer a choice.
    let only = Memo::new(move |_| {
        let is_there = |id: &Id| {
            app.read(|design| {
                design.policy().alibaba().is_some_and(|group| group.ids().any(|other| other == *id))
            })
        };
        chosen_item.get().filter(is_there)
    });
    let asked = Memo::new(move |_| chosen.get().filter(|format| formats.with(|all| all.contains(format))));
    let (keeps_files, agreed) =
        (app.remembered.signal("keeps files", false), app.remembered.signal("agreed", Vec::new()));
    let (creates_target, has_alerts) =
        (app.remembered.signal("creates target", false), app.remembered.signal("has alerts", false));
    let job = move || {
        let extras = Extras { creates_target: creates_target.get(), has_alerts: has_alerts.get() };
        let (others, held) = (app.project.edited_siblings()?, app.project.held.get());
        let wishes = Wishes {
            only: only.get(),
            held,
            others,
            keeps_files: keeps_files.get(),
            extras,
            agreed: agreed.get(),
        };
        Some(WriteExport { document: app.document.get(), format: asked.get(), wishes })
    };
    let writing = Remote::new(0, job, |_, answer| answer);
    // Until the user chooses, it is the one that shows the edits.
    let format = Memo::new(move |_| {
        let suggested = || writing.latest()?.ok().map(|(format, _)| format);
        asked.get().or_else(suggested).unwrap_or_else(|| formats.with(|all| all[0]))
    });
    let is_review = app.remembered.signal("is review", false);
    let choice = move |own: Format| {
        let choose = move |_| {
            is_review.set(false);
            chosen.set(Some(own));
        };
        view! { <button type="button" aria-pressed=move || (format.get() == own && !is_review.get()).to_string() on:click=choose>{own.words()}</button> }
    };
    let items = Signal::derive(move || {
        let names = app.read(|design| {
            design.policy().alibaba().map(|group| {
                group
                    .ids()
                    .map(|id| (id.to_string(), group.name_of(id).to_owned()))
                    .filter(|(_, name)| !name.is_empty())
                    .collect::<Options>()
            })
        });
        [vec![(String::new(), "everything".to_owned())], names.unwrap_or_default()].concat()
    });
    let part = when(
        Memo::new(move |_| {
            !is_review.get()
                && ![Format::Design, Format::Patch].contains(&format.get())
                && app.read(|design| design.policy().alibaba().is_some())
        }),
        move |divisible| {
            let control = Control::loose(
                ("What to export", "The whole policy, or one task with the rules that it runs."),
                move || only.get().map(|id: u32| id.to_string()).unwrap_or_default(),
            );
            if divisible {
                div(
                    "sentence",
                    row![
                        "Export ",
                        control.select(items, Box::new(move |id| chosen_item.set(id.parse().ok())))
                    ],
                )
            } else {
                nothing()
            }
        },
    );
    let errors = live(move || {
        let errors: Vec<AnyView> = app.assessment.with(|review| {
            review
                .findings
                .iter()
                .filter(|finding| finding.severity == Severity::Error)
                .take(20)
                .map(|finding| findings::line(app, finding, None))
                .collect()
        });
        let notice =
            row![view! { <b>"The cloud would refuse this policy. Mend these before you deploy it."</b> }];
        if errors.is_empty() || format.get() == Format::Design {
            nothing()
        } else {
            div("callout error", row![notice, list(errors)])
        }
    });
    let can_keep = Memo::new(move |_| {
        let lacks_text = app
            .document
            .with(|document| document.origin.as_ref().is_some_and(|origin| origin.kept.is_none()));
        lacks_text && format.get() == Format::Design && !is_review.get()
    });
    let takes_extras = Memo::new(move |_| {
        !is_review.get() && app.document.with(|document| document.takes_extras(format.get()))
    });
    let can_create = Memo::new(move |_| {
        takes_extras.get()
            && app
                .read(|design| design.policy().azure().is_some_and(|own| own.target.kind == Kind::ServiceBus))
    });
    let options = row![
        option(can_keep, keeps_files, KEEPING),
        option(takes_extras, has_alerts, ALERTS),
        option(can_create, creates_target, CREATING),
    ];
    // Nothing leaves while a value is still on its way in, or before the checks can object.
    let is_ready =
        Memo::new(move |_| !writing.is_working() && !app.results.is_checking.get() && app.errands.is_idle());
    let output = live(move || match writing.latest() {
        Some(Ok((written, _))) if written != format.get() => div("working", row!["Writing…"]),
        Some(Ok((written, Writing::Done(finished)))) => shown(app, finished, written, is_ready),
        Some(Ok((_, Writing::Shared(edits)))) => ask_to_share(edits, agreed),
        Some(Ok((_, Writing::LacksFiles))) => ask_for_files(app),
        Some(Err(cause) | Ok((_, Writing::Refused(cause)))) if !writing.is_working() => {
            let save = button("button", "Download the design file", move || app.download_open_design());
            let last_resort = (format.get() == Format::Design).then_some(save);
            div("callout warning", row![format!("This cannot be written yet. {cause} "), last_resort])
        }
        _ => div("working", row!["Writing…"]),
    });
    let output =
        view! { <div class="output" hidden=is_review class:outdated=move || !is_ready.get()>{output}</div> };
    let review = view! { <button type="button" aria-pressed=move || is_review.get().to_string() on:click=move |_| is_review.set(true)>"Review document"</button> };
    let chooser = view! { <div class="segments" role="group" aria-label="Format">{move || formats.get().into_iter().map(choice).collect_view()}{review}</div> };
    row![
        div("bar", row![chooser, part, options]),
        errors,
        output,
        shown_if(Memo::new(move |_| is_review.get()), move || super::review_document::export(app))
    ]
}

fn option(applies: Memo<bool>, is_on: RwSignal<bool>, about: (&'static str, &'static str)) -> AnyView {
    shown_if(applies, move || {
        Control::loose(about, move || is_on.get().to_string()).checkbox(Box::new(move |on| is_on.set(on)))
    })
}

fn ask_to_share(edits: Vec<Shared>, agreed: RwSignal<Vec<Shared>>) -> AnyView {
    let lines =
        list(edits.iter().map(|edit| div("", row![crate::source::symbol::readable(&edit.to_string())])));
    let agree = button("button", "Change them too", move || agreed.set(edits.clone()));
    let heading = view! { <b>"This text is shared, and cannot be changed for this setting alone."</b> };
    div(
        "callout warning",
        row![heading, lines, div("actions spaced", row![agree, span("muted", "Or undo the edit.")])],
    )
}

fn ask_for_files(app: App) -> AnyView {
    let take = move |files| opening::open_or_complain(app, files);
    let words =
        "The design holds only the paths of its files. Give them again, as they are now. Your edits stay.";
    let pickers =
        row![folder_picker("Choose their folder", take), file_picker("Choose the files", true, take)];
    div("callout", row![words, div("actions spaced", pickers)])
}

fn how_to_deploy(app: App, commands: Option<Commands>, format: Format) -> AnyView {
    let line = |label: &'static str, command: String| {
        let text = view! { <code>{command.clone()}</code> };
        let copy = button("link", "Copy command", move || app.copy(command.clone(), "the command"));
        div("command", row![span("muted", label), text, copy])
    };
    match (commands, format) {
        (Some(commands), _) => {
            div("commands", row![line("Look first", commands.preview), line("Deploy", commands.deploy)])
        }
        (None, Format::Tasks) => div(
            "commands muted",
            row![
                "Each item is the body of one API call. To deploy them all with one command, use the aliyun script."
            ],
        ),
        (None, Format::OpenedFile) => div(
            "commands muted",
            row!["This file is not a template. To deploy it with one command, use the ARM template."],
        ),
        (None, _) => nothing(),
    }
}

fn shown(
    app: App,
    Finished { export, changes, commands }: Finished,
    format: Format,
    is_ready: Memo<bool>,
) -> AnyView {
    let diff = changes.map_or_else(nothing, |(diff, is_file)| {
        let same = if is_file { "the opened file, byte for byte" } else { "the text that was opened" };
        match diff.is_empty() {
            true => div("callout", row![format!("Nothing has changed: this is {same}.")]),
            false => coloured_diff(&diff, "Changes to the opened file"),
        }
    });
    let Export { text, file_name, effect, notes, files, .. } = &*export;
    let notes = list(notes.iter().map(|note| div("callout", row![note.clone()])));
    if format == Format::Patch && text.is_empty() {
        return row![notes, div("callout", row!["Nothing in the files has changed, so there is no patch."])];
    }
    let head = text[..text.floor_char_boundary(MOST_SHOWN)].to_owned()
        + if text.len() > MOST_SHOWN { "\n… The download has the rest." } else { "" };
    let (saved, copied) = (export.clone(), export.clone());
    let save = move |_| host::save_file(&saved);
    let copy = move |_| app.copy(copied.text.trim_start_matches('\u{feff}').to_owned(), "the export");
    let is_waiting = move || !is_ready.get();
    let effect = (!effect.is_empty()).then(|| {
        view! { <div class="callout" role="group" aria-label="When deployed"><b>"When deployed: "</b>{effect.clone()}</div> }.into_any()
    });
    row![
        effect,
        notes,
        diff,
        view! {
            <div class="actions spaced">
                <button type="button" class="button primary" disabled=is_waiting on:click=save>{format!("Download {file_name}")}</button>
                <button type="button" class="button" disabled=is_waiting on:click=copy>"Copy"</button>
            </div>
        },
        how_to_deploy(app, commands, format),
        if format == Format::Patch {
            coloured_diff(&head, "Exported text")
        } else {
            coloured_text(head, "Exported text")
        },
        list(files.iter().map(|file| changed_file(app, file, is_ready))),
    ]
}

/// Only its start has colours, since each piece costs the browser a box.
fn coloured_text(text: String, label: &str) -> AnyView {
    let (start, rest) = text.split_at(text.floor_char_boundary(MOST_COLOURED));
    let marked = |(piece, text): (Piece, &str)| match piece {
        Piece::Plain => escaped(text),
        _ => format!("<span class=\"{piece:?}\">{}</span>", escaped(text)),
    };
    let html = pieces(start).into_iter().map(marked).collect::<String>() + &escaped(rest);
    view! { <pre class="code" tabindex="0" role="group" aria-label=label.to_owned() inner_html=html></pre> }
        .into_any()
}

fn coloured_diff(diff: &str, label: &'static str) -> AnyView {
    let marks = [("+++ ", "muted"), ("--- ", "muted"), ("+", "added"), ("-", "removed"), ("@", "muted")];
    let line = |line: &str| {
        let class = marks.iter().find(|(mark, _)| line.starts_with(mark)).map_or("", |(_, class)| class);
        view! { <div class=class>{line.to_owned()}</div> }
    };
    let cut = (diff.lines().count() > MOST_DIFF_LINES).then_some("… The download has the rest.");
    view! { <pre class="code diff" tabindex="0" role="group" aria-label=label>{diff.lines().take(MOST_DIFF_LINES).map(line).collect_view()}{cut}</pre> }.into_any()
}

/// One of the files that a patch changes, as it is afterwards.
fn changed_file(app: App, file: &Export, is_ready: Memo<bool>) -> AnyView {
    let (name, bytes, text) = (name_of(&file.file_name).to_owned(), file.bytes(), file.text.clone());
    let label = format!("Save {name}");
    let is_waiting = move || !is_ready.get();
    let actions = view! {
        <div class="actions spaced">
            <button type="button" class="button" disabled=is_waiting on:click=move |_| host::download(&name, &bytes)>{label}</button>
            <button type="button" class="button" disabled=is_waiting on:click=move |_| app.copy(text.clone(), "the file")>"Copy file"</button>
        </div>
    };
    let head = file.text[..file.text.floor_char_boundary(MOST_SHOWN)].to_owned();
    fold(format!("{} as it will be", file.file_name), row![actions, coloured_text(head, &file.file_name)])
}
