//! Sorts what was dropped into policies, values for the open one, metrics and logs.

use std::sync::Arc;

use super::jobs::{Found, Label, Open, Opening, Upload};
use crate::design::{self, Document, Opened};
use crate::history;
use crate::load::reader;
use crate::source::{self, File};
use crate::time::Minute;

/// How much of a file tells a log from the rest.
const HEAD_BYTES: usize = 64 * 1024;

pub fn open(Open { files, choice, current, now }: Open) -> Result<Opening, String> {
    // A template may hold a query that reads like a monitor's reply.
    let is_no_policy = |upload: &Upload| {
        let file = as_text(upload);
        let is_of_configuration = upload.is_of_folder()
            || design::open::path_as_code(&file).is_some()
            || design::open::holds_only_values(upload.name());
        !is_of_configuration && design::open(&[file], &|_| Ok(()), now).is_err()
    };
    let is_metrics = |upload: &Upload| {
        !upload.is_of_folder() && reader::holds_metrics(upload.name(), &upload.bytes) && is_no_policy(upload)
    };
    let is_log = |upload: &Upload| {
        let head = source::decode(&upload.bytes[..upload.bytes.len().min(HEAD_BYTES)]).0;
        history::read::looks_like_history(&head) && is_no_policy(upload)
    };
    let (logs, rest): (Vec<usize>, Vec<usize>) = (0..files.len()).partition(|index| is_log(&files[*index]));
    let (metrics, others): (Vec<usize>, Vec<usize>) =
        rest.into_iter().partition(|index| is_metrics(&files[*index]));
    if metrics.len() > 1 {
        return Err(
            "Open one metrics file at a time. Several replies of a monitor may follow one another in it."
                .into(),
        );
    }
    let texts: Vec<File> = others.iter().map(|index| as_text(&files[*index])).collect();
    let policy = if texts.is_empty() {
        Found::Nothing
    } else if files.iter().any(Upload::is_of_folder) {
        chosen(design::open::in_tree(&texts, now)?, choice, now)
    } else if let Some(found) = current.and_then(|current| as_values(&texts, current, now)) {
        found?
    } else {
        chosen(design::open(&texts, &|_| Ok(()), now)?, choice, now)
    };
    Ok(Opening { policy, metrics: metrics.first().copied(), logs })
}

fn as_text(upload: &Upload) -> File {
    match &upload.file_name {
        Some(name) => File::read(name, &upload.bytes),
        None => File::pasted(&source::decode(&upload.bytes).0),
    }
}

/// `None` unless it is one file of values for the open document.
fn as_values(files: &[File], mut current: Document, now: Minute) -> Option<Result<Found, String>> {
    let [file] = files else { return None };
    let remarks = match current.configuration.as_ref().map(|configuration| configuration.place_for(file)) {
        Some(path) => current.take_values_file(&path?, file, now),
        None if current.takes_as_parameters(&file.text) => current.take_parameters_file(file.clone(), now),
        None => return None,
    };
    Some(remarks.map(|remarks| Found::Parameters(current, remarks)))
}

fn chosen(mut all: Vec<Opened>, choice: Option<usize>, now: Minute) -> Found {
    let label = |opened: &Opened| Label {
        title: opened.title(),
        whereabouts: opened.whereabouts(),
        environment: opened.environment.clone(),
    };
    let labels = all.iter().map(label).collect();
    let Some(index) = choice.or((all.len() == 1).then_some(0)).filter(|index| *index < all.len()) else {
        return Found::Several(labels);
    };
    let mut opened = all.swap_remove(index);
    let mut remarks = std::mem::take(&mut opened.remarks);
    // They stay with the files, on their card.
    if let Some(configuration) = &mut opened.document.configuration {
        Arc::make_mut(configuration).remarks = std::mem::take(&mut remarks);
    }
    Found::Design(opened.into_document(now), remarks, labels)
}
