//! What the scripts in `public/` provide.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub fn crashed(cause: &str);
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = downloadPicture)]
    pub fn download_picture(name: &str, canvas: &web_sys::HtmlCanvasElement);
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    pub fn reveal(selectors: Vec<String>);
    #[wasm_bindgen(js_name = scrollTo)]
    pub fn scroll_to(selector: &str);
    pub fn preference(name: &str) -> Option<String>;

    #[wasm_bindgen(js_name = setPreference)]
    pub fn set_preference(name: &str, value: &str);

    #[wasm_bindgen(js_name = blobOf)]
    pub fn blob_of(text: &str) -> web_sys::Blob;

    #[wasm_bindgen(js_name = viewerZone)]
    pub fn viewer_zone() -> String;
    #[wasm_bindgen(js_name = watchView)]
    pub fn watch_view(element: &web_sys::Element, listener: JsValue);
}

#[wasm_bindgen(raw_module = "./folders.js")]
extern "C" {
    pub fn dropped(transfer: &web_sys::DataTransfer, is_wanted: &JsValue) -> js_sys::Promise;
    pub fn picked(input: &web_sys::HtmlInputElement, is_wanted: &JsValue) -> js_sys::Promise;
}

#[wasm_bindgen(raw_module = "./work.js")]
extern "C" {
    #[wasm_bindgen(js_name = startWork)]
    pub fn start_work(
        name: &str,
        bytes: Vec<u8>,
        files: &js_sys::Array,
        is_run: bool,
        is_study: bool,
        listener: JsValue,
    ) -> u32;
    #[wasm_bindgen(js_name = stopWork)]
    pub fn stop_work(id: u32);
}

#[wasm_bindgen]
extern "C" {
    /// What [`load`] gives.
    pub type Record;
    #[wasm_bindgen(method, getter)]
    pub fn text(record: &Record) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn marks(record: &Record) -> Option<Vec<String>>;
    #[wasm_bindgen(method, getter)]
    pub fn recording(record: &Record) -> Option<js_sys::Array>;
    #[wasm_bindgen(method, getter)]
    pub fn source(record: &Record) -> Option<js_sys::Array>;
}

#[wasm_bindgen(raw_module = "./store.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    pub async fn list() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn load(id: &str, to_edit: bool) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn save(
        id: &str,
        headings: Vec<String>,
        text: &str,
        marks: Vec<String>,
        content_of: &JsValue,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn remove(id: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = markDeleted)]
    pub async fn mark_deleted(id: &str, deleted: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = leaveBehind)]
    pub fn leave_behind(id: &str, headings: Vec<String>, text: &str, marks: Vec<String>);
    #[wasm_bindgen(js_name = watchOtherTabs)]
    pub fn watch_other_tabs(listener: JsValue);
    #[wasm_bindgen(js_name = heldFiles)]
    pub fn held_files() -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = holdFiles)]
    pub fn hold_files(bytes: &[u8]);
    #[wasm_bindgen(js_name = newId)]
    pub fn new_id() -> String;
    pub fn current() -> Option<String>;
    #[wasm_bindgen(js_name = setCurrent)]
    pub fn set_current(id: Option<String>);
}

pub fn save_file(export: &crate::export::Export) {
    download(&export.file_name, &export.bytes());
}

pub fn now() -> crate::time::Minute {
    (js_sys::Date::now() / 60_000.0) as i64
}

/// Where the page is hosted.
pub fn address() -> String {
    let location = leptos::prelude::window().location();
    format!("{}{}", location.origin().unwrap_or_default(), location.pathname().unwrap_or_default())
}
