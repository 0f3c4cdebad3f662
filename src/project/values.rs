//! Giving further values to a design that was read from files.

use std::sync::Arc;

use super::Given;
use super::language::{declared_names, given_names};
use super::rereading::{Reread, Unavailable, keeping_files, settled};
use crate::design::{Document, Origin, Policy};
use crate::finding::unresolved::Cause;
use crate::source::files::Files;
use crate::source::{Environment, Input};
use crate::time::Minute;

pub fn missing_names(policy: &Policy) -> Vec<String> {
    let name = |cause: &Cause| if let Cause::Parameter { name } = cause { Some(name.clone()) } else { None };
    policy.unresolved().iter().filter_map(|entry| name(&entry.cause)).collect()
}

/// The inputs that the policy cannot do without, and those that were typed or are forbidden. Those that are
/// `shown` already come first, and stay for as long as the files have them.
pub fn inputs(document: &Document, files: &Files, mut shown: Vec<String>) -> Result<Vec<Input>, Unavailable> {
    let origin = settled(document)?.origin.ok_or(Unavailable::NoOrigin)?;
    let (environment, language) = (&origin.environment, origin.environment.language());
    let reread = Reread::of(files, &origin, environment)?;
    let bare = Environment { values_files: Vec::new(), typed: Vec::new(), ..environment.clone() };
    let mut names = missing_names(&reread.declaration().policy);
    names.extend(environment.typed.iter().map(|(name, _)| name.clone()));
    // Code has its values in its files. A template is often given them here.
    if environment.is_json
        && let Ok(without_values) = Reread::of(files, &origin, &bare)
    {
        names.splice(..0, missing_names(&without_values.declaration().policy));
    }
    let evaluation = reread.deployment.evaluation;
    names.extend(evaluation.breaches.into_iter().map(|(name, _)| name));
    let known = || names.iter().chain(evaluation.inputs.iter().map(|input| &input.name));
    shown.retain(|name| known().any(|other| language.same_name(other, name)));
    let mut all: Vec<Input> = Vec::new();
    for name in shown.into_iter().chain(names) {
        if !all.iter().any(|input| language.same_name(&input.name, &name)) {
            let declared =
                evaluation.inputs.iter().find(|input| language.same_name(&input.name, &name)).cloned();
            let mut input = declared.unwrap_or(Input { name, ..Input::default() });
            input.given = environment.typed(&input.name).map_or(input.given, str::to_owned);
            all.push(input);
        }
    }
    Ok(all)
}

/// The fields that come from the new values follow, and nothing else changes. Files take the place of those that it
/// has and of typed values, and empty text takes a typed value away. Returns what the user should know.
pub fn give(
    document: &mut Document,
    files: &Files,
    given: &Given,
    now: Minute,
) -> Result<Vec<String>, String> {
    let mut changed = settled(document)?;
    let origin = changed.origin.clone().ok_or(Unavailable::NoOrigin)?;
    let (before, language) =
        (origin.policy.as_ref().ok_or(Unavailable::NoOrigin)?, origin.environment.language());
    let mut environment = origin.environment.clone();
    let is_given = |name: &str| given.typed.iter().any(|(other, _)| language.same_name(other, name));
    let in_files =
        given.values_files.iter().filter_map(|path| given_names(language, &*files.open(path).ok()?).ok());
    let in_files: Vec<(String, usize)> = in_files.flatten().collect();
    environment.typed.retain(|(name, _)| {
        !is_given(name) && !in_files.iter().any(|(other, _)| language.same_name(other, name))
    });
    // A file that was opened without its neighbours uses variables that it does not declare.
    let (declared, missing) = (declared_names(files, &environment), missing_names(before));
    let was_asked = |name: &String| {
        !declared.contains(name) && (missing.contains(name) || origin.environment.typed(name).is_some())
    };
    let (asked, typed) = given
        .typed
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .cloned()
        .partition(|(name, _)| was_asked(name));
    environment = Given { typed, ..given.clone() }.applied_to(files, vec![environment])?.remove(0);
    environment.typed.extend::<Vec<_>>(asked);
    let unnamed = Origin { policy: None, ..Origin::clone(&origin) };
    let reread =
        Reread::of(files, &unnamed, &environment).or_else(|_| Reread::of(files, &origin, &environment))?;
    let applied = changed.design.follow(before, &reread.declaration().policy, now)?;
    let Origin { is_pasted, project, .. } = Origin::clone(&origin);
    changed.origin = Some(Arc::new(Origin { is_pasted, project, ..reread.origin(files) }));
    *document = if origin.kept.is_some() { keeping_files(&changed, Some(files))? } else { changed };
    Ok(applied.remarks)
}
