//! `diff`, of two files or two checkouts.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Output;
use super::arguments::{Common, Diff, DiffStyle, Style};
use super::commands::output;
use super::disk::Disk;
use super::policies::Extent;
use crate::message::Fault;
use crate::project::{Given, Opened, Project, choose};
use crate::report::difference::{self, Checkout, Difference, Differences, Footing, Pair};
use crate::report::markup;
use crate::source::files::{Files, folder_of};

pub fn diff(options: &Diff, common: &Common) -> Result<Output, String> {
    let are_folders = [&options.old, &options.new].iter().all(|path| Path::new(path).is_dir());
    let read = |own: &String, other: &String| {
        let common = for_side(common, own.as_ref(), other.as_ref());
        if are_folders { checkout(own, &common) } else { file(own, &common) }
    };
    let (old, new) = rayon::join(|| read(&options.old, &options.new), || read(&options.new, &options.old));
    let (old, new) = (old?, new?);
    let mut pairs = difference::pairs(&old, &new, !are_folders);
    keep_chosen(&mut pairs, [&old, &new], common.setting.as_deref())?;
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
    // A flag that is wrong is wrong even if nothing differs. Some suit the policies of one cloud only.
    if let Some(path) =
        load.metrics.as_ref().map(Path::new).filter(|path| !path.exists() && *path != Path::new("-"))
    {
        return Err(format!("{} cannot be found.", path.display()));
    }
    if load.metrics.is_none() && (load.with.is_some() || !load.assume.is_empty()) {
        let tries = new.settings.iter().map(|own| load.applied_to(&own.document.design, now).map(drop));
        tries.reduce(Result::or).transpose()?;
    }
    let compared: Vec<Option<Difference>> = pairs.par_iter().map(compare).collect::<Result<_, _>>()?;
    let comparison = Differences::of(&old, &new, compared.into_iter().flatten().collect());
    let is_denied = options.deny.is_some() && !comparison.unread.is_empty();
    let failed = is_denied || comparison.differences.iter().any(Difference::fails);
    let style = match options.format {
        DiffStyle::Markdown => {
            return Ok(Output::text(markup::markdown(&comparison.blocks(&options.base)), failed));
        }
        DiffStyle::Json => Style::Json,
        DiffStyle::Text => Style::Text,
    };
    Ok(output(style, comparison.json(), comparison.text(), failed))
}

/// A name may be either side's. A number is the new side's, unless that has too few.
fn keep_chosen(
    pairs: &mut Vec<Pair>,
    [old, new]: [&Checkout; 2],
    wanted: Option<&str>,
) -> Result<(), String> {
    let Some(name) = wanted else { return Ok(()) };
    let (in_old, in_new) = match (choose(&old.settings, wanted), choose(&new.settings, wanted)) {
        (Err(_), Err(unchosen)) => return Err(unchosen.to_string()),
        (_, Ok(in_new)) if name.parse::<usize>().is_ok() => (Vec::new(), in_new),
        (in_old, in_new) => (in_old.unwrap_or_default(), in_new.unwrap_or_default()),
    };
    let is_among = |side: &Checkout, chosen: &[usize], own: Option<&Opened>| {
        own.is_some_and(|own| chosen.iter().any(|index| std::ptr::eq(own, &side.settings[*index])))
    };
    pairs.retain(|pair| {
        pair.old.or(pair.new).is_none()
            || is_among(old, &in_old, pair.old)
            || is_among(new, &in_new, pair.new)
    });
    Ok(())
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
    let files = Files::new(disk.clone());
    let project = Project::search_to_compare(&files, "", &common.given(&disk, &files)?, common.now());
    Ok(Checkout::of(project.map_err(|fault: Fault| format!("{folder}: {fault}"))?))
}

/// With the design files that stand beside it.
fn file(path: &str, common: &Common) -> Result<Checkout, String> {
    let mut input = common.open(path, Extent::One)?;
    if input.project.coverage.unread.is_empty() {
        input.require_policies()?;
    }
    input.project.remarks.iter().for_each(|own| super::remark(&format!("note: {own}")));
    // The two sides have different paths, so what is unread is known by its address alone.
    input.project.coverage.unread.iter_mut().for_each(|unread| unread.environments.clear());
    let folder = if Path::new(path).is_dir() { &input.entry } else { folder_of(&input.entry) };
    let design_at = |other: &String| {
        let is_design = *other != input.entry
            && other.ends_with(".json")
            && input.files.open(other).ok()?.file.text.contains("\"scalewright\"");
        let opened = is_design
            .then(|| Project::at(&input.files, other, &Given::default(), common.now()))?
            .ok()?
            .opened;
        opened.into_iter().find(|opened| opened.has_own_load)
    };
    let beside = if Path::new(path).exists() { input.files.list(folder).to_vec() } else { Vec::new() };
    let companions = beside.iter().filter_map(design_at).collect();
    Ok(Checkout { companions, ..Checkout::of(input.project) })
}
