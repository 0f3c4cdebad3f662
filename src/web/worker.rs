//! Sends jobs to the worker.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::host;
use crate::source::json;
use crate::worker::{Job, Reply};

/// A job that is still running is cancelled.
pub fn start(job: &Job, on_reply: impl Fn(Reply) + 'static) {
    let listener = Closure::<dyn Fn(String)>::new(move |text: String| {
        on_reply(json::typed(&text).unwrap_or_else(Reply::Failed));
    });
    host::start_work(&json!(job).to_string(), listener.into_js_value());
}
