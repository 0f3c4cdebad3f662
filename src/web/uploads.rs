//! Reads the files and folders that the user picks or drops.

use std::sync::Arc;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::host;
use crate::design::search::{is_passed_over, is_searched};
use crate::limits;
use crate::worker::jobs::Upload;

pub fn picked(input: &web_sys::HtmlInputElement, then: impl FnOnce(Result<Vec<Upload>, String>) + 'static) {
    let listing = host::picked(input, &is_wanted());
    spawn_local(async move { then(read(listing).await) });
}

pub fn dropped(transfer: &web_sys::DataTransfer, then: impl FnOnce(Result<Vec<Upload>, String>) + 'static) {
    let listing = host::dropped(transfer, &is_wanted());
    spawn_local(async move { then(read(listing).await) });
}

fn is_wanted() -> JsValue {
    let test =
        |name: String, is_folder: bool| if is_folder { !is_passed_over(&name) } else { is_searched(&name) };
    Closure::<dyn Fn(String, bool) -> bool>::new(test).into_js_value()
}

async fn read(listing: js_sys::Promise) -> Result<Vec<Upload>, String> {
    let listing = JsFuture::from(listing).await.map_err(|_| "The folder cannot be read.")?;
    let pairs: js_sys::Array =
        listing.dyn_into().map_err(|_| "The folder holds no Terraform, Bicep or JSON file.")?;
    if pairs.length() as usize > limits::FILES {
        return Err(limits::too_many_files());
    }
    let (mut pending, mut folder_bytes) = (Vec::new(), 0);
    for pair in pairs.iter().map(|pair| js_sys::Array::from(&pair)) {
        let (path, file) =
            (pair.get(0).as_string().unwrap_or_default(), web_sys::File::unchecked_from_js(pair.get(1)));
        let size = file.size() as usize;
        if path.starts_with("./") {
            // Data of some other kind, since no template may be so large.
            if size > limits::POLICY_BYTES && path.ends_with(".json") {
                continue;
            }
            folder_bytes = size.saturating_add(folder_bytes);
            limits::within(folder_bytes, limits::METRICS_BYTES, "folder's code")?;
        }
        limits::within(size, limits::METRICS_BYTES, "file")?;
        pending.push((path, JsFuture::from(file.array_buffer())));
    }
    let mut uploads = Vec::new();
    for (path, buffer) in pending {
        let buffer = buffer.await.map_err(|_| format!("{path} cannot be read."))?;
        uploads.push(Upload {
            file_name: Some(path),
            bytes: Arc::new(js_sys::Uint8Array::new(&buffer).to_vec().into()),
        });
    }
    Ok(uploads)
}
