//! Finds a design's policy again in its files, as they are now or as the design keeps them.

use std::collections::HashSet;
use std::sync::Arc;

use super::deployment::{Declaration, Deployment, without_indexes};
use super::opened;
use super::reach::Surroundings;
use crate::design::{Document, Kept, Origin};
use crate::message::{Fault, Trouble};
use crate::source::files::Files;
use crate::source::{Environment, Scrutiny};
use crate::words;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unavailable {
    #[error("The design was not read from files.")]
    NoOrigin,
    #[error("The design holds only the paths of its files, and {} cannot be found.", words::either(.0.iter().take(5)))]
    Files(Vec<String>),
    #[error("{0}")]
    Fault(Fault),
    #[error("With these values the files have no {0}. Open them again, to choose among what there is.")]
    Gone(String),
}

impl From<Unavailable> for String {
    fn from(unavailable: Unavailable) -> Self {
        unavailable.to_string()
    }
}

/// A deployment, and the place of one of its declarations.
pub(super) struct Reread {
    pub deployment: Deployment,
    index: usize,
}

impl Reread {
    pub fn declaration(&self) -> &Declaration {
        &self.deployment.declarations[self.index]
    }

    pub fn origin(&self, files: &Files) -> Origin {
        opened::origin(&self.deployment, self.declaration(), files)
    }

    /// The values may switch the policy on, or off.
    pub fn of(files: &Files, origin: &Origin, environment: &Environment) -> Result<Self, Unavailable> {
        for is_switched_on in [false, true] {
            let scrutiny = Scrutiny { is_switched_on, ..Scrutiny::default() };
            let deployment = Deployment::read(files, environment, scrutiny).map_err(Unavailable::Fault)?;
            // Older formats counted the settings that are switched off too.
            let is_counted_short =
                origin.address.parse::<usize>().is_ok() && !deployment.evaluation.absences.is_empty();
            match place_of(origin, &deployment.declarations).filter(|_| is_switched_on || !is_counted_short) {
                Some(index) => return Ok(Self { deployment, index }),
                None if is_switched_on => {
                    return Err(deployment
                        .evaluation
                        .faults
                        .into_iter()
                        .next()
                        .map_or_else(|| gone(origin), Unavailable::Fault));
                }
                None => {}
            }
        }
        Err(gone(origin))
    }
}

fn gone(origin: &Origin) -> Unavailable {
    Unavailable::Gone(
        origin.policy.as_ref().map_or(origin.address.clone(), |policy| words::quoted(&policy.name())),
    )
}

/// An index or a count in an address shifts when something is put before it, so the name must agree too.
fn place_of(origin: &Origin, declarations: &[Declaration]) -> Option<usize> {
    let only = |fits: &dyn Fn(&Declaration) -> bool| {
        let mut fitting = declarations.iter().enumerate().filter(|(_, declaration)| fits(declaration));
        fitting.next().filter(|_| fitting.next().is_none()).map(|(index, _)| index)
    };
    if let Ok(number) = origin.address.parse::<usize>() {
        let mut seen = HashSet::new();
        let written_once = declarations
            .iter()
            .enumerate()
            .filter(|(_, declaration)| seen.insert(declaration.node.written().cloned()));
        return written_once.map(|(index, _)| index).nth(number);
    }
    let name = origin.policy.as_ref().map(|policy| policy.name());
    let has_name =
        |declaration: &Declaration| name.as_ref().is_none_or(|name| declaration.policy.name() == *name);
    let is_alike =
        |declaration: &Declaration| without_indexes(&declaration.address) == without_indexes(&origin.address);
    // A name that held something unknown changes when that is given.
    let may_be_renamed = name.as_ref().is_none_or(|name| crate::source::symbol::is_in(name));
    let is_by_position = origin.address.contains(['#', '[']) && !origin.address.contains('"');
    only(&|declaration| declaration.address == origin.address && has_name(declaration))
        .or_else(|| only(&|declaration| name.is_some() && has_name(declaration)))
        .or_else(|| {
            only(&|declaration| declaration.address == origin.address && (may_be_renamed || !is_by_position))
        })
        .or_else(|| only(&is_alike).filter(|_| may_be_renamed || declarations.len() == 1))
}

/// The files to work with: those that are offered if the policy is in them, and otherwise those that the design keeps.
pub fn files_of(document: &Document, offered: Option<&Files>) -> Result<Files, Unavailable> {
    let origin = document.origin.as_ref().ok_or(Unavailable::NoOrigin)?;
    let kept = origin.kept.as_ref().map(|kept| Files::new(kept.files.clone()));
    let Some(files) = offered.filter(|_| !(origin.is_pasted && kept.is_some())) else {
        return kept.ok_or_else(|| Unavailable::Files(origin.paths.clone()));
    };
    let absent: Vec<String> = origin.paths.iter().filter(|path| files.open(path).is_err()).cloned().collect();
    let reread = settled(document).and_then(|settled| {
        let origin = settled.origin.ok_or(Unavailable::NoOrigin)?;
        Reread::of(files, &origin, &origin.environment)
    });
    let has_its_name = |reread: &Reread| {
        origin.policy.as_ref().is_some_and(|policy| policy.name() == reread.declaration().policy.name())
    };
    match (reread, kept) {
        (Ok(reread), Some(kept))
            if !absent.is_empty() || !(has_its_name(&reread) || origin.policy.is_none()) =>
        {
            Ok(kept)
        }
        (Ok(_), _) => Ok(files.clone()),
        (Err(_), Some(kept)) => Ok(kept),
        (
            Err(
                Unavailable::Gone(_)
                | Unavailable::Fault(Fault { trouble: Trouble::Absent | Trouble::NoTerraform, .. }),
            ),
            None,
        ) if !absent.is_empty() => Err(Unavailable::Files(absent)),
        (Err(other), None) => Err(other),
    }
}

/// With the policy as it was read, which formats 1 and 2 did not store. They also held the values of secrets, and those
/// become symbols again, so that no patch writes one into a file.
pub(super) fn settled(document: &Document) -> Result<Document, Unavailable> {
    let origin = document.origin.as_ref().ok_or(Unavailable::NoOrigin)?;
    let Some(kept) = origin.kept.as_ref().filter(|_| origin.policy.is_none()) else {
        return Ok(document.clone());
    };
    let files = Files::new(kept.files.clone());
    let reread = Reread::of(&files, origin, &origin.environment)?;
    let mut settled = document.clone();
    settled.design.hide(&reread.deployment.evaluation.secrets, &reread.declaration().policy);
    let Origin { is_pasted, project, kept, .. } = Origin::clone(origin);
    settled.origin = Some(Arc::new(Origin { is_pasted, project, kept, ..reread.origin(&files) }));
    Ok(settled)
}

/// The document with the whole text of the files that its policy reads.
pub fn keeping_files(document: &Document, offered: Option<&Files>) -> Result<Document, Unavailable> {
    let origin = document.origin.as_ref().ok_or(Unavailable::NoOrigin)?;
    if origin.kept.is_some() {
        return Ok(document.clone());
    }
    let files = files_of(document, offered)?;
    let needed = Reread::of(&files, origin, &origin.environment)?.origin(&files).paths;
    let text_of = |path: &String| Some((path.clone(), files.open(path).ok()?.file.clone()));
    let kept = Kept {
        files: needed.iter().filter_map(text_of).collect(),
        sharers: Surroundings::of(&files, origin).sharers(),
    };
    Ok(Document {
        origin: Some(Arc::new(Origin { kept: Some(kept), ..Origin::clone(origin) })),
        ..document.clone()
    })
}

pub fn forgetting_files(document: &Document) -> Document {
    let Ok(mut settled) = settled(document) else { return Document { origin: None, ..document.clone() } };
    settled.origin.iter_mut().for_each(|origin| Arc::make_mut(origin).kept = None);
    settled
}
