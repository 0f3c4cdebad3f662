//! Reads the files and folders that the user picks or drops.

use std::sync::Arc;

use leptos::prelude::GetUntracked;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::host;
use super::state::App;
use crate::estate::Input;
use crate::limits;
use crate::project::{is_counted, is_searched};
use crate::source::files::is_passed_over;
use crate::worker::jobs::Upload;

pub fn picked(
    app: App,
    input: &web_sys::HtmlInputElement,
    then: impl FnOnce(Result<Vec<Upload>, String>) + 'static,
) {
    deliver(app, host::picked(input, &is_wanted()), then);
}

pub fn dropped(
    app: App,
    transfer: &web_sys::DataTransfer,
    then: impl FnOnce(Result<Vec<Upload>, String>) + 'static,
) {
    deliver(app, host::dropped(transfer, &is_wanted()), then);
}

/// Each file with its path, and the name of the folder that it came with.
type Listed = (String, web_sys::File, String);

/// An archive starts a survey, and a survey that is shown takes all files. They are too large to be read here.
fn deliver(app: App, listing: js_sys::Promise, then: impl FnOnce(Result<Vec<Upload>, String>) + 'static) {
    let is_archive = |(path, ..): &Listed| path.to_lowercase().ends_with(".zip");
    spawn_local(async move {
        match listed(listing).await {
            Ok(files) if files.is_empty() => {}
            Ok(files) if app.survey.is_shown.get_untracked() || files.iter().any(is_archive) => {
                let input = |(path, file, folder): Listed| {
                    let root = if path.starts_with("./") { format!("{folder}/") } else { String::new() };
                    (Input { path: path.trim_start_matches("./").to_owned(), root }, file.into())
                };
                app.add_to_survey(files.into_iter().map(input).collect());
            }
            Ok(files) => then(read(files).await),
            Err(cause) => then(Err(cause)),
        }
    });
}

fn is_wanted() -> JsValue {
    let test = |path: String, is_folder: bool| is_entered(&path) && (is_folder || is_searched(&path));
    Closure::<dyn Fn(String, bool) -> bool>::new(test).into_js_value()
}

/// Of other people's code, only the modules that Terraform and Bicep have downloaded are read, without their samples.
fn is_entered(path: &str) -> bool {
    let parts: Vec<&str> = path.split('/').collect();
    let Some(first) = parts.iter().position(|part| is_passed_over(part)) else { return true };
    match parts[first..] {
        [".terraform" | ".bicep"] => true,
        [".terraform", "modules", ref inside @ ..] | [".bicep", "br", ref inside @ ..] => !inside
            .iter()
            .skip(1)
            .any(|part| is_passed_over(part) || ["examples", "test", "tests", ".github"].contains(part)),
        _ => false,
    }
}

async fn listed(listing: js_sys::Promise) -> Result<Vec<Listed>, String> {
    let listing = JsFuture::from(listing).await.map_err(|_| "The folder cannot be read.")?;
    let listing: js_sys::Array =
        listing.dyn_into().map_err(|_| "The folder holds no Terraform, Bicep or JSON file.")?;
    let listed = |entry: JsValue| {
        let entry = js_sys::Array::from(&entry);
        let text = |index| entry.get(index).as_string().unwrap_or_default();
        (text(0), web_sys::File::unchecked_from_js(entry.get(1)), text(2))
    };
    Ok(listing.iter().map(listed).collect())
}

async fn read(mut files: Vec<Listed>) -> Result<Vec<Upload>, String> {
    // What does not fit of these is left out, and the project then says what it could not read.
    let is_extra = |path: &str| !is_counted(path) || path.split('/').any(is_passed_over);
    files.sort_by_key(|(path, ..)| is_extra(path));
    if files.iter().filter(|(path, ..)| !is_extra(path)).count() > limits::FILES {
        return Err(limits::too_many_files());
    }
    let (mut pending, mut folder_bytes) = (Vec::new(), 0);
    for (path, file, folder) in files {
        let mut size = file.size() as usize;
        if path.starts_with("./") {
            // One byte past the limit is enough to name the file as too large.
            size = size.min(limits::POLICY_BYTES + 1);
            folder_bytes += if size > limits::POLICY_BYTES { 0 } else { size };
            if is_extra(&path) && (folder_bytes > limits::METRICS_BYTES || pending.len() > 2 * limits::FILES)
            {
                break;
            }
            limits::within(folder_bytes, limits::METRICS_BYTES, "folder's code")?;
        }
        limits::within(size, limits::METRICS_BYTES, "file")?;
        let content =
            file.slice_with_f64_and_f64(0.0, size as f64).map_err(|_| format!("{path} cannot be read."))?;
        pending.push((path, folder, JsFuture::from(content.array_buffer())));
    }
    let mut uploads = Vec::new();
    for (path, folder, buffer) in pending {
        let buffer = buffer.await.map_err(|_| format!("{path} cannot be read."))?;
        let bytes = Arc::new(js_sys::Uint8Array::new(&buffer).to_vec().into());
        uploads.push(Upload { file_name: Some(path), folder, bytes });
    }
    Ok(uploads)
}
