//! Where the code of a module is: beside its caller, or where `bicep restore` has put it.

use super::{SETTING_TYPE, arm};
use crate::source::bicep::What;
use crate::source::files::{self, Files, HOME, folder_of};
use crate::source::json::Node;
use crate::source::{Glance, Obstacle};

const PUBLIC_REGISTRY: &str = "mcr.microsoft.com";

/// The Bicep file or the template that `caller` means by a module's source.
pub fn module_file(files: &Files, source: &str, caller: &str) -> Result<String, Obstacle> {
    let is_there = |path: &String| files.open(path).is_ok();
    if !source.contains(':') {
        return Some(files::join(folder_of(caller), source)).filter(is_there).ok_or(Obstacle::Absent);
    }
    if !source.starts_with("br") {
        return Err(Obstacle::Remote);
    }
    restored(files, source, caller)
        .into_iter()
        .flatten()
        .find(is_there)
        .or_else(|| stand_in(files, source, caller))
        .ok_or(Obstacle::NotRestored)
}

/// The paths that the cache may have for a registry's module.
fn restored(files: &Files, source: &str, caller: &str) -> Option<Vec<String>> {
    let settings = files::folders_around(caller)
        .find_map(|folder| files.open(&files::join(folder, "bicepconfig.json")).ok());
    let setting = |path: &[&str]| settings.as_ref()?.json().ok()?.path(path).and_then(Node::scalar);
    let (scheme, reference) = source.split_once(':')?;
    let (module, tag) = reference.rsplit_once(':')?;
    let address = match scheme.strip_prefix("br/") {
        None => module.to_owned(),
        Some(alias) => match setting(&["moduleAliases", "br", alias, "registry"]) {
            Some(registry) => files::join(
                &registry,
                &format!(
                    "{}/{module}",
                    setting(&["moduleAliases", "br", alias, "modulePath"]).unwrap_or_default()
                ),
            ),
            None => format!("{PUBLIC_REGISTRY}/bicep/{module}"),
        },
    };
    let (registry, repository) =
        address.split_once('/').filter(|(registry, _)| !registry.starts_with('.'))?;
    // Some disks ignore letter case, so Bicep notes which letters of a tag are capitals.
    let capitals: u128 = tag
        .bytes()
        .take(128)
        .enumerate()
        .map(|(place, byte)| u128::from(byte.is_ascii_uppercase()) << place)
        .sum();
    let capitals = if capitals == 0 { String::new() } else { format!("{capitals:x}") };
    let folder = [registry, repository, &format!("{tag}${capitals}")]
        .map(|part| part.replace(['/', '\\', ':'], "$").to_lowercase());
    let moved = setting(&["cacheRootDirectory"]).map(|root| match root.strip_prefix(HOME) {
        Some(rest) => files::join(HOME, rest),
        None => files::join(settings.as_ref().map_or("", |settings| folder_of(&settings.path)), &root),
    });
    let roots = moved.filter(|root| root.starts_with(HOME) || files.store().is_inside(root));
    let roots = roots.map_or_else(|| vec![format!("{HOME}/.bicep"), ".bicep".to_owned()], |root| vec![root]);
    roots.iter().for_each(|root| files.mark_downloaded(&files::join(root, "br")));
    Some(roots.iter().map(|root| files::join(root, &format!("br/{}/main.json", folder.join("/")))).collect())
}

/// The folder that a registry's module would be, if it lay at the top of the files.
pub fn stand_in_folder(source: &str) -> Option<&str> {
    source.split(':').nth(1)?.rsplit('/').next()
}

pub fn stand_in(files: &Files, source: &str, caller: &str) -> Option<String> {
    let name = stand_in_folder(source)
        .filter(|name| files.store().has_stand_ins() && !files::is_within(caller, name))?;
    let folders = [name.to_owned(), files::join(files::STAND_INS, name)];
    let mut paths =
        folders.iter().flat_map(|folder| ["main.bicep", "main.json"].map(|name| files::join(folder, name)));
    paths.find(|path| files.open(path).is_ok()).inspect(|path| files.mark_downloaded(folder_of(path)))
}

/// What the text of a Bicep file, or of a template that is its module, tells.
pub fn glance(files: &Files, path: &str) -> Glance {
    let Ok(loaded) = files.open(path) else { return Glance::default() };
    if !path.ends_with(".bicep") {
        return arm::glance(&loaded).unwrap_or_default();
    }
    let mut glance = Glance { names_a_policy: loaded.mentions(SETTING_TYPE), ..Glance::default() };
    let Some(program) = loaded.file.text.contains("module").then(|| loaded.bicep().ok()).flatten() else {
        return glance;
    };
    for broken in program.broken.iter().filter(|broken| broken.keyword == "module") {
        glance.calls_elsewhere = true;
        let source = loaded.file.text[broken.range.clone()].split('\'').nth(1);
        glance.calls.extend(source.and_then(|source| module_file(files, source, path).ok()));
    }
    for declaration in &program.declarations {
        if let What::Module(module) = &declaration.what {
            let called = module_file(files, &module.source, path).ok();
            glance.calls_elsewhere |= module.source.contains(':') || called.is_none();
            glance.calls.extend(called);
        }
    }
    glance
}

/// The Bicep file that a `.bicepparam` file is for.
pub fn template_of(files: &Files, path: &str) -> Option<String> {
    let program = files.open(path).ok()?.bicep().ok()?;
    let template = program.using().filter(|template| template.ends_with(".bicep"))?;
    Some(files::join(folder_of(path), template))
}
