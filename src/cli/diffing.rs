//! `diff`, of two files or two checkouts.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Output;
use super::arguments::{Common, Diff, DiffStyle, Style};
use super::commands::output;
use super::disk::Disk;
use crate::design;
use crate::design::search::Search;
use crate::report::difference::{self, Checkout, Difference, Footing, Pair};
use crate::report::markup;
use crate::source::files::{Files, Store, folder_of};

pub fn diff(options: &Diff, common: &Common) -> Result<Output, String> {
    let are_folders = [&options.old, &options.new].map(|path| Path::new(path).is_dir());
    let read = |own: &String, other: &String| {
        let common = for_side(common, own.as_ref(), other.as_ref());
        if are_folders == [true; 2] { checkout(own, &common) } else { file(own, &common) }
    };
    let (old, new) = rayon::join(|| read(&options.old, &options.new), || read(&options.new, &options.old));
    let (old, new) = (old?, new?);
    let (load, now) = (&options.load, common.now());
    let compare = |pair: &Pair| {
        let designs = [(&old, pair.old), (&new, pair.new)].map(|(side, setting)| side.design_for(setting?));
        let is_load_given = load.metrics.is_some() || load.load.is_some() || load.with.is_some();
        Difference::of(
            pair,
            &Footing { designs, prepare: &|design| load.applied_to(design, now), is_load_given, now },
        )
        .map_err(|cause| format!("{}: {cause}", pair.new.or(pair.old).map_or("", |setting| &setting.name)))
    };
    let compared: Vec<Option<Difference>> = difference::pairs(&old, &new, are_folders != [true; 2])
        .par_iter()
        .map(compare)
        .collect::<Result<_, _>>()?;
    let all: Vec<Difference> = compared.into_iter().flatten().collect();
    let still_broken =
        new.unreadable.iter().filter(|fault| old.unreadable.iter().any(|other| other.path == fault.path));
    let notes: Vec<String> = still_broken
        .map(|fault| {
            format!("Not compared, since it cannot be read on either side: {}. {}", fault.path, fault.cause)
        })
        .collect();
    let failed = all.iter().any(Difference::fails);
    let style = match options.format {
        DiffStyle::Markdown => {
            return Ok(Output::text(
                markup::markdown(&difference::blocks(&all, &notes, &options.page.base)),
                failed,
            ));
        }
        DiffStyle::Json => Style::Json,
        DiffStyle::Text => Style::Text,
    };
    Ok(output(style, difference::json(&all, &notes), difference::text(&all, &notes), failed))
}

/// Each side reads its own copy of a values file, whether that is named on either side or from the top of both.
fn for_side(common: &Common, own: &Path, other: &Path) -> Common {
    let top = |side: &Path| {
        side.canonicalize()
            .ok()
            .and_then(|side| if side.is_dir() { Some(side) } else { side.parent().map(Path::to_owned) })
    };
    let (Some(own), Some(other)) = (top(own), top(other)) else { return common.clone() };
    let copy = |given: &PathBuf| {
        let Ok(real) = given.canonicalize() else { return own.join(given) };
        // Where one side lies inside the other, the file belongs to the inner one.
        let inside = [&own, &other]
            .into_iter()
            .filter_map(|side| real.strip_prefix(side).ok())
            .min_by_key(|rest| rest.as_os_str().len());
        inside.map(|rest| own.join(rest)).filter(|copy| copy.is_file()).unwrap_or(given.clone())
    };
    Common { parameters: common.parameters.iter().map(copy).collect(), ..common.clone() }
}

fn checkout(folder: &str, common: &Common) -> Result<Checkout, String> {
    let disk = Disk::at(folder.as_ref())?;
    let mut search =
        Search::of(&Files::new(disk.clone()), &disk.walk("")?, &common.given(&disk), common.now())
            .map_err(|cause| format!("{folder}: {cause}"))?;
    if let Some(wanted) = &common.setting {
        search.opened.retain(|opened| {
            opened.document.design.policy().name().eq_ignore_ascii_case(wanted) || opened.address == *wanted
        });
    }
    Ok(Checkout::of(search))
}

/// With the design files that stand beside it.
fn file(path: &str, common: &Common) -> Result<Checkout, String> {
    let (mut settings, disk) = (common.open(path)?.settings, Disk::working_directory()?);
    if !Path::new(path).exists() {
        return Ok(Checkout::of(Search { opened: settings, ..Search::default() }));
    }
    let own = disk.path_of(path.as_ref());
    settings
        .iter_mut()
        .filter(|opened| opened.path.is_empty())
        .for_each(|opened| opened.path.clone_from(&own));
    let folder = if Path::new(path).is_dir() { &own } else { folder_of(&own) };
    let design_at = |path: String| {
        let file = disk
            .read(&path)
            .ok()
            .filter(|file| path != own && path.ends_with(".json") && file.text.contains("\"scalewright\""))?;
        let mut opened = design::open(&[file], &|_| Ok(()), common.now())
            .ok()?
            .pop()
            .filter(|opened| opened.has_own_load)?;
        opened.path = path;
        Some(opened)
    };
    let companions = disk.list(folder).into_iter().filter_map(design_at).collect();
    Ok(Checkout { companions, ..Checkout::of(Search { opened: settings, ..Search::default() }) })
}
