//! The engine's benchmark in a browser. It is in a build of its own, which is never shipped.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// The figures as JSON.
#[wasm_bindgen]
pub fn benchmark() -> Result<String, String> {
    Ok(crate::benchmark::run(&milliseconds, &memory)?.to_string())
}

fn memory() -> Option<f64> {
    #[cfg(target_arch = "wasm32")]
    return Some(core::arch::wasm32::memory_size(0) as f64 * 65_536.0);
    #[cfg(not(target_arch = "wasm32"))]
    None
}
