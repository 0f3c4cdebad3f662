//! Sorts what was dropped into policies, further files for the open one, metrics and logs.

use std::sync::Arc;

use super::jobs::{Choose, Found, Held, Label, Open, Opening, Upload};
use crate::assess::history;
use crate::design::{Document, Origin};
use crate::message::Remark;
use crate::project::dropped::{self, Dropped};
use crate::project::{self, Given, Opened, Project, values};
use crate::source::files::{self, Files};
use crate::source::{self, File};
use crate::time::Minute;
use crate::workload::reader;

/// How much of a file tells a log from the rest.
const HEAD_BYTES: usize = 64 * 1024;

pub fn open(job: Open) -> Result<Opening, String> {
    let files = &job.files;
    // A template may hold a query that reads like a monitor's reply.
    let is_no_policy = |upload: &Upload| {
        let file = as_text(upload);
        let is_of_project = upload.is_of_folder() || dropped::is_code_or_values(&dropped::path_of(&file));
        !is_of_project
            && !dropped::by_path([file]).is_ok_and(|alone| Project::dropped(&alone, job.now).is_ok())
    };
    let is_metrics = |upload: &Upload| {
        !upload.is_of_folder() && reader::holds_metrics(upload.name(), &upload.bytes) && is_no_policy(upload)
    };
    let is_log = |upload: &Upload| {
        let head = source::decode(&upload.bytes[..upload.bytes.len().min(HEAD_BYTES)]).0;
        !upload.is_of_folder() && history::read::looks_like_history(&head) && is_no_policy(upload)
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
    let uploads: Vec<&Upload> = others.iter().map(|index| &files[*index]).collect();
    let policy = if uploads.is_empty() { Found::Nothing } else { policy_in(&uploads, &job)? };
    Ok(Opening { policy, metrics: metrics.first().copied(), logs })
}

fn as_text(upload: &Upload) -> File {
    match &upload.file_name {
        Some(name) => File::read(name, &upload.bytes),
        None => File::pasted(&source::decode(&upload.bytes).0),
    }
}

fn policy_in(uploads: &[&Upload], job: &Open) -> Result<Found, String> {
    let dropped = dropped::by_path(uploads.iter().map(|upload| as_text(upload)))?;
    if let Some(found) =
        job.current.as_ref().and_then(|current| for_open_design(current, uploads, &dropped, job))
    {
        return found;
    }
    let project = Project::dropped(&dropped, job.now)?;
    let held = held(&job.project, dropped, &project);
    Ok(if project.opened.len() == 1 { chosen(project, 0, held) } else { Found::Several(held) })
}

/// `None` unless they are values for the open design, a module that it lacks, or its own files again.
fn for_open_design(
    current: &Document,
    uploads: &[&Upload],
    dropped: &Dropped,
    job: &Open,
) -> Option<Result<Found, String>> {
    let origin = current.origin.as_ref()?;
    let at_hand = job.held.as_ref().map(|held| &held.files).or(origin.kept.as_ref().map(|kept| &kept.files));
    let with = |files: Dropped| {
        Project::dropped(&files, job.now).map(|project| held(&origin.project, files, &project))
    };
    let Some(at_hand) = at_hand else {
        let is_its_own = project::files_of(current, Some(&Files::new(dropped.clone()))).is_ok();
        let has_all = origin.paths.iter().all(|path| dropped.contains_key(path));
        return (is_its_own && has_all).then(|| with(dropped.clone()).map(Found::Files));
    };
    if let [upload] = uploads
        && !upload.is_of_folder()
    {
        let path = dropped::place_for_values(&as_text(upload), &origin.environment, at_hand)?;
        let file =
            if upload.file_name.is_some() { File::read(&path, &upload.bytes) } else { as_text(upload) };
        let mut files = at_hand.clone();
        files.insert(path.clone(), file);
        return Some(with_values(current, files, path, job.now));
    }
    let (_, place) = job.held.as_ref()?.wanted_folders.iter().find(|(name, _)| *name == uploads[0].folder)?;
    let placed = uploads.iter().map(|upload| File::read(&files::join(place, upload.name()), &upload.bytes));
    Some(
        dropped::by_path(at_hand.values().cloned().chain(placed))
            .map_err(String::from)
            .and_then(with)
            .map(Found::Files),
    )
}

/// A design that has a values file keeps it, and the new file makes another environment with edits of its own.
fn with_values(current: &Document, files: Dropped, path: String, now: Minute) -> Result<Found, String> {
    let origin = current.origin.as_ref().ok_or(project::Unavailable::NoOrigin)?;
    let own = origin.environment.values_files.last();
    let is_another =
        own.is_some_and(|own| *own != path && files.get(own).is_some_and(|file| file.saved.is_some()));
    let (mut document, mut remarks) = (current.clone(), Vec::new());
    if is_another {
        let read = origin.policy.clone().unwrap_or_else(|| current.design.policy().clone());
        document.design = crate::design::Design::new(&read.name(), read, now);
        document.origin.iter_mut().for_each(|origin| Arc::make_mut(origin).environment.typed.clear());
    }
    let found = Project::dropped(&files, now).unwrap_or_default();
    let held = held(&origin.project, files, &found);
    let reads_it = |opened: &Opened| {
        let theirs = opened.document.origin.as_ref();
        theirs.is_some_and(|theirs| {
            theirs.environment.values_files.last() == Some(&path) && theirs.address == origin.address
        })
    };
    if let Some(index) = found.opened.iter().position(reads_it).filter(|_| is_another) {
        return Ok(chosen(found, index, held));
    }
    let given = Given { values_files: vec![path.clone()], typed: Vec::new() };
    remarks.extend(values::give(&mut document, &Files::new(held.files.clone()), &given, now)?);
    remarks.insert(0, Remark::ValuesTaken(path).to_string());
    let typed =
        document.origin.iter().flat_map(|origin| &origin.environment.typed).map(|(name, _)| name.clone());
    remarks.extend(
        Some(typed.collect::<Vec<_>>())
            .filter(|names| !names.is_empty())
            .map(|names| Remark::TypedKept(names).to_string()),
    );
    Ok(if is_another {
        Found::Design(document, remarks, Some(held))
    } else {
        Found::Values(document, remarks, Some(held))
    })
}

pub fn held(name: &str, files: Dropped, project: &Project) -> Arc<Held> {
    let label = |opened: &Opened| Label {
        title: opened.title(),
        whereabouts: opened.whereabouts(),
        environment: opened.environment.clone(),
        key: opened.document.origin.as_deref().map(Origin::key).unwrap_or_default(),
    };
    let places = project.coverage.places();
    let strays = project.strays.iter().map(|stray| format!("{}: {stray}", stray.at));
    Arc::new(Held {
        project: name.to_owned(),
        files,
        labels: project.opened.iter().map(label).collect(),
        unread: places.iter().map(ToString::to_string).chain(strays).collect(),
        remarks: project
            .remarks
            .iter()
            .map(Remark::to_string)
            .chain(project.coverage.other_modules_in_words())
            .collect(),
        wanted_folders: places.iter().flat_map(dropped::places_for_module).collect(),
    })
}

pub fn choose(Choose { held, index, now }: Choose) -> Result<Found, String> {
    let project = Project::dropped(&held.files, now)?;
    // After a reload only some of a large project's files are held, so the places may have moved.
    let label = held.labels.get(index).filter(|label| !label.key.is_empty());
    let has_key = |opened: &Opened| {
        opened
            .document
            .origin
            .as_ref()
            .is_some_and(|origin| label.is_some_and(|label| origin.key() == label.key))
    };
    let place = if label.is_some() { project.opened.iter().position(has_key) } else { Some(index) };
    let place = place
        .filter(|place| *place < project.opened.len())
        .ok_or("Its files are no longer in this tab. Open them again.")?;
    Ok(chosen(project, place, held))
}

fn chosen(mut project: Project, index: usize, held: Arc<Held>) -> Found {
    let Opened { mut document, has_own_load, .. } = project.opened.swap_remove(index);
    if let Some(origin) = &mut document.origin {
        Arc::make_mut(origin).project.clone_from(&held.project);
        // A design file's own files are at hand only if they came with it.
        if !has_own_load || origin.paths.iter().all(|path| held.files.contains_key(path)) {
            return Found::Design(document, Vec::new(), Some(held));
        }
    }
    Found::Design(document, [&held.unread[..], &held.remarks].concat(), None)
}
