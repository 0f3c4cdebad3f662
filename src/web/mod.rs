//! The page. It holds one document, derives everything else from it, and has no domain logic of its own.
//!
//! Each module imports only those listed after it: `shell`, `top_bar`, `survey`, `brief`, `dialogs`, `panels`, `editor`, `controls`, `opening`,
//! `uploads`, `state`, and last `storage`, `worker`, `host` and `memo`.

mod brief;
mod controls;
mod dialogs;
mod editor;
mod host;
mod memo;
mod opening;
mod panels;
mod shell;
mod state;
mod storage;
mod survey;
mod top_bar;
mod uploads;
mod worker;

/// Starts the page.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| host::crashed(&panic.to_string())));

    wasm_bindgen_futures::spawn_local(async {
        let first = storage::first_document().await;
        leptos::prelude::document().get_element_by_id("frame").inspect(|frame| frame.remove());
        leptos::mount::mount_to_body(move || shell::page(state::App::new(first)));
    });
}
