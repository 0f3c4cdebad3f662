//! The manual, with the keys and the version.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::web::controls::{div, live, row};
use crate::web::host;
use crate::web::worker::Remote;
use crate::worker::jobs::ReadManual;

/// `first` is a page's file, perhaps with `#` and a place in it.
pub fn help(first: String) -> AnyView {
    let address = RwSignal::new(first);
    let file = move || address.with(|address| address.split('#').next().unwrap_or_default().to_owned());
    let read = Remote::new(0, move || Some(ReadManual { page: file() }), |_, answer| answer);
    Effect::new(move || {
        if read.fresh().is_some() {
            let place = address.with_untracked(|address| {
                address.split_once('#').map(|(_, place)| format!("#manual-{place}"))
            });
            host::scroll_to(&place.unwrap_or(".manual h1".to_owned()));
        }
    });
    // The page's own address must not change: what follows its # is a design.
    let follow = move |event: web_sys::MouseEvent| {
        let link = event
            .target()
            .and_then(|target| target.dyn_into::<web_sys::Element>().ok()?.closest("a").ok()?);
        let Some(to) = link.and_then(|link| link.get_attribute("href")) else { return };
        event.prevent_default();
        match to.chars().next() {
            _ if to.starts_with("https://") => {
                drop(window().open_with_url_and_target_and_features(&to, "_blank", "noreferrer"))
            }
            Some('#') => address.set(untrack(file) + &to),
            _ => address.set(to),
        }
    };
    let contents = crate::web::memo::Memo::new(move |_| {
        read.latest().and_then(Result::ok).map(|(contents, _)| contents).unwrap_or_default()
    });
    let entry = move |(name, title): (String, String)| {
        let own = name.clone();
        view! { <a href=name aria-current=move || (file() == own).then_some("page")>{title}</a> }
    };
    // The HTML is made from the project's own pages, and holds no text of the user's.
    let text = live(move || {
        match read.latest() {
        Some(Ok((_, html))) => view! { <article class="manual" tabindex="0" aria-label="Page of the manual" inner_html=html></article> }.into_any(),
        Some(Err(cause)) => div("callout error", row![cause]),
        None => div("working", row!["Opening the manual…"]),
    }
    });
    view! {
        <div class="manual-frame" on:click=follow>
            <nav aria-label="Manual">
                {move || contents.get().into_iter().map(entry).collect_view()}
                <span class="muted">{concat!("Scalewright ", env!("CARGO_PKG_VERSION"))}</span>
            </nav>
            {text}
        </div>
    }
    .into_any()
}
