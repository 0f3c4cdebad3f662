//! Where the code of a called module is: beside its caller, or where `terraform init` has put it.

use super::module::is_code;
use crate::source::files::{self, Files};
use crate::source::hcl::Body;
use crate::source::json::Node;
use crate::source::{Glance, Obstacle};

const MODULE_LIST: &str = ".terraform/modules/modules.json";

pub fn source_of(call: &Body) -> &str {
    written(call, "source")
}

fn written<'a>(call: &'a Body, name: &str) -> &'a str {
    call.attribute(name).and_then(|attribute| attribute.expression.as_str()).unwrap_or_default()
}

pub fn is_local(source: &str) -> bool {
    source.split(['/', '\\']).next().is_some_and(|first| first == "." || first == "..")
}

pub fn holds_code(files: &Files, folder: &str) -> bool {
    files.list(folder).iter().any(|path| is_code(path))
}

/// A source without the credentials that it may hold.
pub fn shown(source: &str) -> String {
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let address = match (address.split_once("://"), address.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}"),
        _ => address.to_owned(),
    };
    match query.split('&').find(|pair| pair.starts_with("ref=") || pair.starts_with("version=")) {
        Some(version) => format!("{address}?{version}"),
        None => address,
    }
}

/// The folders that a checkout of a remote module would be, if it lay at the top of the files.
pub fn stand_in_folders(source: &str) -> Vec<String> {
    let address = source.split('?').next().unwrap_or_default();
    let address = address.split_once("://").map_or(address, |(_, rest)| rest.trim_start_matches('/'));
    let (package, inside) = address.split_once("//").unwrap_or((address, ""));
    let parts: Vec<&str> = package.trim_end_matches(".git").split(['/', ':']).collect();
    let names = match parts[..] {
        [owner, name, provider] if !owner.contains('.') => {
            vec![format!("terraform-{provider}-{name}"), name.to_owned()]
        }
        _ => vec![parts.last().copied().unwrap_or_default().to_owned()],
    };
    let whole = names.into_iter().map(|name| files::join(&name, inside));
    whole
        .chain([files::name_of(inside).to_owned()])
        .filter(|folder| !folder.is_empty() && !folder.starts_with(".."))
        .collect()
}

pub fn stand_in(files: &Files, source: &str, caller: &str) -> Option<String> {
    // The caller's own folder may have the module's name.
    let is_apart =
        |folder: &String| !caller.is_empty() && folder.split('/').next() != caller.split('/').next();
    let folders = if files.store().has_stand_ins() { stand_in_folders(source) } else { Vec::new() };
    let later: Vec<String> = folders.iter().map(|folder| files::join(files::STAND_INS, folder)).collect();
    folders.into_iter().filter(is_apart).chain(later).find(|folder| holds_code(files, folder))
}

/// The folder of a local module.
pub fn local(files: &Files, source: &str, caller: &str) -> Result<String, Obstacle> {
    let folder = files::join(caller, source);
    let may_follow = !files.is_downloaded(&files::join(caller, "_")) || files.store().is_inside(&folder);
    if may_follow && holds_code(files, &folder) {
        Ok(folder)
    } else if source.contains(".terraform/modules/") {
        // A way to take many modules from one download.
        Err(Obstacle::NotDownloaded)
    } else {
        Err(Obstacle::Absent)
    }
}

/// The folder of a remote module. `key` is the names of the calls that lead to it, joined by dots. A download of
/// another source or version is not taken, since it would be read as what is deployed.
pub fn downloaded(files: &Files, call: &Body, root: &str, key: &str) -> Option<String> {
    let list = files.open_inside(&files::join(root, MODULE_LIST)).and_then(|loaded| loaded.json()).ok()?;
    let text = |entry: &'_ Node, key: &str| entry.get(key).and_then(Node::scalar).unwrap_or_default();
    let entry = list.get("Modules")?.items().iter().find(|entry| text(entry, "Key") == key)?;
    let is_current = significant_words(&text(entry, "Source")) == significant_words(source_of(call))
        && satisfies(&text(entry, "Version"), written(call, "version"));
    let folder = files::join(root, &text(entry, "Dir"));
    (is_current && files.store().is_inside(&folder) && holds_code(files, &folder)).then_some(folder)
}

/// Terraform lists a source with its scheme and its registry's host spelt out.
fn significant_words(source: &str) -> Vec<String> {
    const ADDED: [&str; 9] = ["git", "https", "ssh", "registry", "terraform", "opentofu", "io", "org", ""];
    let words = source.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !ADDED.contains(&word.as_str())).collect()
}

fn satisfies(version: &str, constraints: &str) -> bool {
    let parts = |version: &str| -> Vec<u64> {
        version.trim().trim_start_matches('v').split(['.', '-']).map_while(|part| part.parse().ok()).collect()
    };
    let own = parts(version);
    constraints.split(',').map(str::trim).filter(|constraint| !constraint.is_empty()).all(|constraint| {
        let number = constraint.trim_start_matches(['~', '>', '<', '=', '!']);
        let mut wanted = parts(number);
        let fixed = wanted.len().saturating_sub(1).max(1);
        wanted.resize(3, 0);
        match &constraint[..constraint.len() - number.len()] {
            "~>" => own >= wanted && own.get(..fixed) == wanted.get(..fixed),
            ">=" => own >= wanted,
            ">" => own > wanted,
            "<=" => own <= wanted,
            "<" => own < wanted,
            "!=" => own != wanted,
            _ => own == wanted,
        }
    })
}

/// The modules that one file calls. `names_a_policy` is left to the caller.
pub fn calls_in(files: &Files, path: &str) -> Glance {
    let mut glance = Glance::default();
    // Most files call none, and need not be parsed.
    let may_call = |text: &str| {
        let after = text.match_indices("module").map(|(at, word)| &text[at + word.len()..]);
        after.into_iter().any(|rest| rest.starts_with([' ', '\t', '"']))
    };
    let Some(loaded) = files.open(path).ok().filter(|loaded| may_call(&loaded.file.text)) else {
        return glance;
    };
    let Ok(body) = loaded.hcl() else {
        return Glance { calls_elsewhere: true, ..folders_named_in(files, path) };
    };
    for call in body.blocks_of("module") {
        let (source, caller) = (source_of(call), files::folder_of(path));
        let folder = if is_local(source) {
            local(files, source, caller).ok()
        } else {
            stand_in(files, source, caller)
        };
        glance.calls_elsewhere |= folder.is_none();
        glance.calls.extend(folder);
    }
    glance
}

/// For a file that cannot be read: the modules that it seems to call.
pub fn folders_named_in(files: &Files, path: &str) -> Glance {
    let text = files.open(path).map(|loaded| loaded.file.text.clone()).unwrap_or_default();
    let sources = text.split('"').filter(|source| is_local(source));
    let calls = sources.filter_map(|source| local(files, source, files::folder_of(path)).ok()).collect();
    Glance { calls, ..Glance::default() }
}
