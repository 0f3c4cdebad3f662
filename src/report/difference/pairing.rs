//! Tells which setting of one checkout is which of the other.

use super::Difference;
use crate::design::search::{Search, Unreadable};
use crate::design::{Design, Opened};
use crate::report::located::Located;
use crate::source::files::folder_of;

/// What one side deploys.
pub struct Checkout {
    pub settings: Vec<Opened>,
    /// Design files that stand beside a setting of the same name. They give its load.
    pub companions: Vec<Opened>,
    pub unreadable: Vec<Unreadable>,
}

/// A setting on either side or on both, or a file that one side cannot read.
#[derive(Default)]
pub struct Pair<'a> {
    pub old: Option<&'a Opened>,
    pub new: Option<&'a Opened>,
    pub old_fault: Option<&'a Unreadable>,
    pub new_fault: Option<&'a Unreadable>,
    /// The new one is added, and seems to take the place of the old one, which is also listed as removed.
    pub is_successor: bool,
}

fn gives_load_for(design: &Opened, setting: &Opened) -> bool {
    let configuration = setting.document.configuration.as_ref();
    let mut folders = configuration.into_iter().flat_map(|own| {
        own.environment.values_files.iter().map(|path| folder_of(path)).chain([own.environment.folder()])
    });
    let is_beside = folder_of(&design.path) == folder_of(&setting.path)
        || folders.any(|folder| folder == folder_of(&design.path));
    let (own, its) = (design.document.design.policy(), setting.document.design.policy());
    design.has_own_load
        && !setting.has_own_load
        && is_beside
        && own.is_of_same_cloud(its)
        && own.name().eq_ignore_ascii_case(&its.name())
}

impl Checkout {
    pub fn of(search: Search) -> Self {
        let is_companion =
            |design: &Opened| search.opened.iter().any(|setting| gives_load_for(design, setting));
        let (companions, settings) =
            search.opened.iter().filter(|opened| !opened.is_switched_off()).cloned().partition(is_companion);
        Self { settings, companions, unreadable: search.unreadable }
    }

    /// With its path.
    pub fn design_for(&self, setting: &Opened) -> Option<(&str, &Design)> {
        let companion = self.companions.iter().find(|design| gives_load_for(design, setting))?;
        Some((&companion.path, &companion.document.design))
    }
}

type Likeness<'a> = &'a dyn Fn(&Opened, &Opened) -> bool;

/// With `are_files`, the two sides are one file under two names, so paths do not count.
pub fn pairs<'a>(old: &'a Checkout, new: &'a Checkout, are_files: bool) -> Vec<Pair<'a>> {
    let is_alone = are_files && old.settings.len() == 1 && new.settings.len() == 1;
    let has_same_place = |one: &Opened, other: &Opened| {
        // Which file of a Terraform module holds a resource means nothing.
        let is_of_module = one.path.ends_with(".tf") && one.address == other.address;
        are_files || (one.environment == other.environment && (one.path == other.path || is_of_module))
    };
    let tests: [Likeness; 4] = [
        &|one, other| has_same_place(one, other) && one.name == other.name && one.address == other.address,
        &|one, other| has_same_place(one, other) && one.name == other.name,
        // It has got another name, or its first file of values.
        &|one, other| {
            is_alone
                || (has_same_place(one, other) && !one.address.is_empty() && one.address == other.address)
        },
        &|one, other| {
            one.path == other.path
                && one.name == other.name
                && !new.unreadable.iter().any(|fault| fault.may_hide(one))
        },
    ];
    // A design file that gives a load on one side is no policy of its own on the other.
    let is_policy = |setting: &&Opened| {
        are_files || !old.companions.iter().chain(&new.companions).any(|design| design.path == setting.path)
    };
    let mut left: Vec<&Opened> = old.settings.iter().filter(is_policy).collect();
    let mut all: Vec<Pair> =
        new.settings.iter().filter(is_policy).map(|new| Pair { new: Some(new), ..Pair::default() }).collect();
    for fits in tests {
        for pair in all.iter_mut().filter(|pair| pair.old.is_none()) {
            let is_it = |old: &&Opened| {
                pair.new.is_some_and(|new| {
                    fits(old, new)
                        && old.document.design.policy().is_of_same_cloud(new.document.design.policy())
                })
            };
            pair.old = left.iter().position(is_it).map(|index| left.remove(index));
        }
    }
    for pair in all.iter_mut().filter(|pair| pair.old.is_none()) {
        let mut alike = left.iter().filter(|old| {
            pair.new.is_some_and(|own| may_succeed(old, own))
                && !new.unreadable.iter().any(|fault| fault.may_hide(old))
        });
        pair.old = alike.next().filter(|_| alike.next().is_none()).copied();
        pair.is_successor = pair.old.is_some();
    }
    all.extend(left.into_iter().map(|old| Pair { old: Some(old), ..Pair::default() }));
    for pair in &mut all {
        match (pair.old, pair.new) {
            (Some(setting), None) => {
                pair.new_fault = new.unreadable.iter().find(|fault| fault.may_hide(setting))
            }
            (None, Some(setting)) => {
                pair.old_fault = old.unreadable.iter().find(|fault| fault.may_hide(setting))
            }
            _ => {}
        }
    }
    for fault in &new.unreadable {
        let is_known = old.unreadable.iter().any(|other| other.path == fault.path)
            || all.iter().any(|pair| pair.new_fault == Some(fault));
        all.extend((!is_known).then(|| Pair { new_fault: Some(fault), ..Pair::default() }));
    }
    all
}

/// Whether it looks moved or renamed.
fn may_succeed(old: &Opened, new: &Opened) -> bool {
    let (before, after) = (old.document.design.policy(), new.document.design.policy());
    let target =
        |policy: &crate::design::Policy| policy.azure().map(|setting| setting.target.id.to_lowercase());
    before.is_of_same_cloud(after)
        && (old.name == new.name || (old.path == new.path && target(before) == target(after)))
}

impl Pair<'_> {
    /// All that can be said without playing it.
    pub(super) fn heading(&self) -> Difference {
        let status = match (
            self.old.is_some() || self.old_fault.is_some(),
            self.new.is_some() || self.new_fault.is_some(),
        ) {
            _ if self.is_successor => "added",
            (false, _) => "added",
            (_, false) => "removed",
            _ => "changed",
        };
        let of_fault = self.new_fault.map_or(String::new(), |fault| fault.path.clone());
        let (name, path, environment) = match self.new.or(self.old) {
            Some(setting) => (setting.name.clone(), setting.path.clone(), setting.environment.clone()),
            None => (of_fault.clone(), of_fault, String::new()),
        };
        let findings = |fault: Option<&Unreadable>| Vec::from_iter(fault.map(Located::unreadable));
        Difference {
            name,
            path,
            environment,
            status,
            remarks: Vec::from_iter(self.old.filter(|_| self.is_successor).map(|old| {
                format!(
                    "It is compared with {} of {}, whose place it seems to take.",
                    crate::words::quoted(&old.name),
                    old.path
                )
            })),
            new_findings: findings(self.new_fault),
            fixed_findings: findings(self.old_fault),
            ..Difference::default()
        }
    }
}
