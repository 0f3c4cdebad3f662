//! Does the jobs that the page sends.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{Job, Reply};
use crate::design::Document;
use crate::source::json;
use crate::{benchmark, tune};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(reply: &str);
}

fn post(reply: &Reply) {
    post_message(&json!(reply).to_string());
}

/// Runs once, as the worker loads.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        post(&Reply::Failed(format!("Scalewright has a fault of its own: {panic}")))
    }));
}

#[wasm_bindgen]
pub fn work(job: &str) {
    post(&json::typed(job).and_then(perform).unwrap_or_else(Reply::Failed));
}

fn perform(job: Job) -> Result<Reply, String> {
    match job {
        Job::Benchmark => benchmark::run(&milliseconds).map(Reply::Measured),
        Job::Tune { design, request } => {
            let mut progress = |runs: usize| {
                if runs.is_multiple_of(25) {
                    post(&Reply::Progress(runs));
                }
            };
            let report = tune::tune(&Document::from_json(&design)?.design, request, &mut progress)?;
            Ok(Reply::Tuned(Box::new(report)))
        }
    }
}
