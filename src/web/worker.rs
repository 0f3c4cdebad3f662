//! What the page and its worker say to each other, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::host;
use crate::design::Document;
use crate::json;
use crate::tune::{self, Report, Request};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Job {
    Tune { design: String, request: Request },
    Benchmark,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    Progress(usize),
    Tuned(Box<Report>),
    Measured(serde_json::Value),
    Failed(String),
}

/// In the worker.
#[wasm_bindgen]
pub fn work(job: &str, post: &js_sys::Function) {
    let reply = |reply: Reply| drop(post.call1(&JsValue::NULL, &json!(reply).to_string().into()));
    let result = json::typed(job).and_then(|job| match job {
        Job::Benchmark => crate::benchmark::run(&host::milliseconds).map(Reply::Measured),
        Job::Tune { design, request } => {
            let mut progress = |runs| {
                if runs % 25 == 0 {
                    reply(Reply::Progress(runs));
                }
            };
            Ok(Reply::Tuned(Box::new(tune::tune(
                &Document::from_json(&design)?.design,
                request,
                &mut progress,
            )?)))
        }
    });
    reply(result.unwrap_or_else(Reply::Failed));
}

/// In the page. A job that is still running is cancelled.
pub fn start(job: &Job, on_reply: impl Fn(Reply) + 'static) {
    let listener = Closure::<dyn Fn(String)>::new(move |text: String| {
        on_reply(json::typed(&text).unwrap_or_else(Reply::Failed));
    });
    host::start_work(&json!(job).to_string(), listener.into_js_value());
}
