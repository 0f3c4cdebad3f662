//! The frame of the page: the top bar, the tabs, and what can happen anywhere.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::controls::{button, live, nothing, shown_if, when};
use super::state::{App, Dialog, NoticeKind, Tab};
use super::{brief, dialogs, editor, host, opening, panels, storage, uploads};
use crate::choice::Choice;
use crate::web::memo::Memo;
use crate::worker::jobs::Upload;

pub fn page(app: App) -> AnyView {
    listen(app);
    let incident = Memo::new(move |_| {
        let assessment = app.assessment.get();
        let shown = assessment.incidents.get(app.results.incident.get()).or(assessment.incidents.first());
        shown.filter(|_| !assessment.rests_on_sample()).map(|incident| incident.minutes.start)
    });
    Effect::new(move || app.position.incident.set(incident.get()));
    Effect::new(move || {
        document().set_title(&format!("{} · Scalewright", app.read(|design| design.name.clone())))
    });
    let screen = Memo::new(move |_| (app.generation.get(), app.read(|design| design.is_brief)));
    let columns = move |(_, is_brief): (usize, bool)| {
        let (inputs, results) = if is_brief {
            (brief::questions(app), brief::answer(app))
        } else {
            (editor::editor(), results(app))
        };
        view! {
            <section class="editor" aria-label=if is_brief { "Brief" } else { "Policy" }>{inputs}</section>
            <section class="results" aria-label="Results">{results}</section>
        }
        .into_any()
    };
    let is_survey = Memo::new(move |_| app.survey.is_shown.get());
    let main = move |is_survey| if is_survey { super::survey::screen(app) } else { when(screen, columns) };
    view! {
        <div class="app" class:stale=move || app.results.is_stale.get()>
            {super::top_bar::top_bar(app)}
            {welcome(app)}
            <div class="notices" role="status">{live(move || notice(app))}{storage_banner(app)}{dialogs::errands(app)}</div>
            <main class:columns=move || !is_survey.get() class:briefing=move || screen.get().1>{when(is_survey, main)}</main>
            {help_bar(app)}
            {dialogs::host(app)}
        </div>
    }
    .into_any()
}

fn results(app: App) -> AnyView {
    view! {
        <div class="lead">{panels::verdict::banner(app)}{tabs(app)}</div>
        <div role="tabpanel" id="panel" aria-busy=move || (app.results.is_stale.get() || app.results.is_checking.get()).to_string() aria-labelledby=move || format!("tab-{}", app.tab.get().wire())>
            {when(Memo::new(move |_| app.tab.get()), move |tab| panels::panel(app, tab))}
        </div>
    }
    .into_any()
}

/// What the field that has the focus is for, and where its value was read from.
fn help_bar(app: App) -> AnyView {
    let focused = RwSignal::new(None);
    window_event_listener(ev::focusin, move |event| {
        focused.set(element_of(&event).and_then(|field| field.get_attribute("data-place")))
    });
    window_event_listener(ev::focusout, move |_| _ = focused.try_set(None));
    let origin = move || {
        focused
            .get()
            .and_then(|key| app.origin(&key))
            .map(|origin| view! { <code class="origin">{origin}</code> })
    };
    view! { <p class="help" aria-hidden="true">{origin}{move || app.help.get()}</p> }.into_any()
}

fn welcome(app: App) -> AnyView {
    const WORDS: &str = "See what an autoscale policy will do before you deploy it. Press New to design one, or drop your own files here. ";
    let is_wanted = RwSignal::new(host::preference("welcomed").is_none());
    let dismiss = move || {
        host::set_preference("welcomed", "");
        is_wanted.set(false);
    };
    let guide = move || app.dialog.set(Some(Dialog::Help("guide.md".to_owned())));
    shown_if(
        Memo::new(move |_| {
            is_wanted.get() && !app.survey.is_shown.get() && !app.read(|design| design.is_brief)
        }),
        move || {
            view! { <aside class="welcome" aria-label="Welcome"><span>{WORDS}{button("link", "Read the guide", guide)}</span>{button("link", "Got it", dismiss)}</aside> }.into_any()
        },
    )
}

fn notice(app: App) -> AnyView {
    app.notice.get().map_or_else(nothing, |notice| {
        let class = match notice.kind {
    NoticeKind::Passing => "toast",
    NoticeKind::Remark => "banner",
    NoticeKind::Problem | NoticeKind::Lasting => "banner bad",
};
        view! { <div class=class><span>{notice.text}</span>{button("link", "Close", move || app.notice.set(None))}</div> }.into_any()
    })
}

fn storage_banner(app: App) -> AnyView {
    let banner = || view! { <div class="banner bad"><span>{storage::NO_STORAGE}</span></div> }.into_any();
    shown_if(Memo::new(move |_| app.saving.is_failing.get()), banner)
}

fn tabs(app: App) -> AnyView {
    let step = move |event: web_sys::KeyboardEvent| {
        let count = Tab::ALL.len();
        let Some(by) = [("ArrowRight", 1), ("ArrowLeft", count - 1)]
            .iter()
            .find(|(key, _)| *key == event.key())
            .map(|(_, by)| *by)
        else {
            return;
        };
        let next = Tab::ALL[(app.tab.get() as usize + by) % count];
        app.tab.set(next);
        host::reveal(vec![format!("#tab-{}", next.wire())]);
    };
    let tab = |tab: &'static Tab| {
        let selected = move || app.tab.get() == *tab;
        view! {
            <button type="button" role="tab" id=format!("tab-{}", tab.wire()) aria-controls="panel" aria-selected=move || selected().to_string()
                tabindex=move || if selected() { 0 } else { -1 } on:click=move |_| app.tab.set(*tab)>{tab.words()}</button>
        }
    };
    view! { <div class="tabs" role="tablist" aria-label="Results" on:keydown=step>{Tab::ALL.iter().map(tab).collect_view()}</div> }.into_any()
}

fn element_of(event: &web_sys::Event) -> Option<web_sys::Element> {
    event.target()?.dyn_into().ok()
}

/// Closes every menu but the one whose own button was pressed.
fn close_menus(pressed: Option<web_sys::Element>) {
    let own = pressed.and_then(|element| element.closest("summary").ok()??.parent_element());
    let Ok(open) = document().query_selector_all("details.menu[open]") else { return };
    let menus = (0..open.length()).filter_map(|index| open.get(index)?.dyn_into::<web_sys::Element>().ok());
    for menu in menus.filter(|menu| Some(menu) != own.as_ref()) {
        let had_focus = menu.contains(document().active_element().as_deref());
        menu.remove_attribute("open").ok();
        menu.first_element_child()
            .filter(|_| had_focus)
            .and_then(|summary| summary.dyn_into::<web_sys::HtmlElement>().ok()?.focus().ok());
    }
}

fn listen(app: App) {
    let take = move |files| opening::open_or_complain(app, files);
    window_event_listener(ev::click, |event| close_menus(element_of(&event)));
    window_event_listener(ev::keydown, move |event| shortcut(app, &event));
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        if let Some(transfer) = event.data_transfer() {
            uploads::dropped(app, &transfer, take);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let into_field =
            element_of(&event).is_some_and(|element| element.matches("input, textarea").unwrap_or(false));
        let text = event
            .unchecked_ref::<web_sys::ClipboardEvent>()
            .clipboard_data()
            .and_then(|clipboard| clipboard.get_data("text").ok());
        text.filter(|text| !into_field && !text.trim().is_empty())
            .inspect(|text| take(Ok(vec![Upload::pasted(text)])));
    });
    window_event_listener(ev::hashchange, move |_| wasm_bindgen_futures::spawn_local(follow_link(app)));
    window_event_listener(ev::popstate, move |_| {
        if storage::fragment().is_none() {
            wasm_bindgen_futures::spawn_local(follow_history(app));
        }
    });
    window_event_listener(ev::visibilitychange, move |_| app.saving.flush());
    window_event_listener(ev::beforeunload, move |event| {
        app.saving.before_leaving();
        if app.saving.is_at_risk() || untrack(|| app.errands.is_changing()) {
            event.prevent_default();
        }
    });
}

async fn follow_link(app: App) {
    let Some(fragment) = storage::fragment() else { return };
    match storage::linked(&fragment).await {
        Ok((design, remarks)) => app.adopt(design.into(), remarks),
        Err(cause) => {
            app.saving.open(app.saving.id.get_untracked());
            app.complain(cause);
        }
    }
}

/// After Back or Forward, shows the design that a reload would.
async fn follow_history(app: App) {
    let (document, id) = match host::current().and_then(|id| Some((app.saving.in_memory(&id)?, Some(id)))) {
        Some(unsaved) => unsaved,
        None => {
            let first = storage::first_document().await;
            (first.document, first.id)
        }
    };
    if id != app.saving.id.get_untracked() {
        app.switch_to(document, id);
    }
}

fn shortcut(app: App, event: &web_sys::KeyboardEvent) {
    if event.key() == "Escape" {
        close_menus(None);
    }
    if event.key() == "F1" && app.dialog.with_untracked(Option::is_none) {
        event.prevent_default();
        return app.dialog.set(Some(Dialog::Help("keys.md".to_owned())));
    }
    if !(event.ctrl_key() || event.meta_key())
        || event.alt_key()
        || app.dialog.with_untracked(Option::is_some)
        || app.survey.is_shown.get_untracked()
    {
        return;
    }
    match event.key().to_lowercase().as_str() {
        "z" => app.travel(!event.shift_key()),
        "y" => app.travel(false),
        "o" => app.dialog.set(Some(Dialog::Open)),
        "s" => app.download_open_design(),
        _ => return,
    }
    event.prevent_default();
}
