//! The page. It holds one document, derives everything else from it, and has no domain logic of its own.

mod controls;
mod dialogs;
mod editor;
mod host;
mod lens;
mod memo;
mod opening;
mod panels;
mod shell;
mod state;
mod storage;
mod worker;
mod zone_picker;

/// Starts the page, or does nothing when the same wasm is loaded as the worker.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| host::crashed(&panic.to_string())));
    if web_sys::window().is_some() {
        wasm_bindgen_futures::spawn_local(async {
            let first = storage::first_document().await;
            leptos::prelude::document().get_element_by_id("frame").inspect(|frame| frame.remove());
            leptos::mount::mount_to_body(move || shell::page(state::App::new(first)));
        });
    }
}
