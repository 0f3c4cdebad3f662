//! Tells which setting of one checkout is which of the other.

use std::collections::HashSet;

use super::{Difference, Observation, Status};
use crate::design::Design;
use crate::message::Remark;
use crate::message::Trouble;
use crate::project::coverage::{Hindrance, Unread};
use crate::project::{Opened, Project, Stray, without_indexes};
use crate::report::located::Located;
use crate::source::Language;
use crate::source::files::folder_of;

/// What one side deploys.
pub struct Checkout {
    pub settings: Vec<Opened>,
    /// Design files that stand beside a setting of the same name. They give its load.
    pub companions: Vec<Opened>,
    pub unread: Vec<Unread>,
    pub strays: Vec<Stray>,
    pub remarks: Vec<Remark>,
}

/// A setting on either side or on both, or a file that one side cannot read.
#[derive(Default)]
pub struct Pair<'a> {
    pub old: Option<&'a Opened>,
    pub new: Option<&'a Opened>,
    /// What keeps that side from being read.
    pub old_fault: Option<&'a Unread>,
    pub new_fault: Option<&'a Unread>,
    /// The new one is added, and seems to take the place of the old one, which is also listed as removed.
    pub is_successor: bool,
    /// The new side still declares the old one, and no longer deploys it.
    pub is_switched_off: bool,
}

/// Whether it may be why this policy, of another checkout, is not found in this one.
fn may_hide(unread: &Unread, opened: &Opened) -> bool {
    let is_of_environment = unread.environments.contains(&opened.environment);
    match &unread.reason {
        Hindrance::Fault { fault, is_error } => {
            let stops_all = *is_error
                || matches!(fault.trouble, Trouble::UnreadOverride | Trouble::UnfoundInclude { .. });
            opened.path == unread.at.path || (is_of_environment && stops_all)
        }
        Hindrance::Call { address, .. } => {
            is_of_environment
                && without_indexes(&opened.address).starts_with(&format!("{}.", without_indexes(address)))
        }
        Hindrance::Unmodelled(_) | Hindrance::OtherCallers => false,
    }
}

fn gives_load_for(design: &Opened, setting: &Opened) -> bool {
    let origin = setting.document.origin.as_ref();
    let mut folders = origin.into_iter().flat_map(|own| {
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
    pub fn of(project: Project) -> Self {
        let Project { opened, coverage, strays, remarks, .. } = project;
        let is_companion = |design: &Opened| {
            design.has_own_load && opened.iter().any(|setting| gives_load_for(design, setting))
        };
        let companions: Vec<Opened> = opened.iter().filter(|design| is_companion(design)).cloned().collect();
        let settings = opened.into_iter().filter(|setting| !companions.contains(setting)).collect();
        Self { settings, companions, unread: coverage.unread, strays, remarks }
    }

    fn hiding(&self, opened: &Opened) -> Option<&Unread> {
        self.unread.iter().find(|unread| may_hide(unread, opened))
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
        let is_of_module =
            (one.path.ends_with(".tf") || one.path.ends_with(".tf.json")) && one.address == other.address;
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
        &|one, other| one.path == other.path && one.name == other.name && new.hiding(one).is_none(),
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
        let mut alike = left
            .iter()
            .filter(|old| pair.new.is_some_and(|own| may_succeed(old, own)) && new.hiding(old).is_none());
        pair.old = alike.next().filter(|_| alike.next().is_none()).copied();
        pair.is_successor = pair.old.is_some();
    }
    all.extend(left.into_iter().map(|old| Pair { old: Some(old), ..Pair::default() }));
    let declaration = |opened: &Opened| (opened.path.clone(), without_indexes(&opened.address));
    let still_declared: HashSet<_> =
        new.settings.iter().filter(|opened| !opened.address.is_empty()).map(declaration).collect();
    for pair in &mut all {
        // Switching one on or off adds or removes it.
        match (pair.old.map(Opened::is_switched_off), pair.new.map(Opened::is_switched_off)) {
            (Some(true), Some(false)) => pair.old = None,
            (Some(false), Some(true)) => pair.new = None,
            _ => {}
        }
        match (pair.old, pair.new) {
            (Some(setting), None) => {
                pair.new_fault = new.hiding(setting);
                pair.is_switched_off =
                    !setting.is_switched_off() && still_declared.contains(&declaration(setting));
            }
            (None, Some(setting)) => pair.old_fault = old.hiding(setting),
            _ => {}
        }
    }
    let was_broken =
        |fault: &Unread| old.unread.iter().any(|other| other.is_error() && other.at.path == fault.at.path);
    for fault in new.unread.iter().filter(|unread| unread.is_error() && !was_broken(unread)) {
        let is_known = all.iter().any(|pair| pair.new_fault.is_some_and(|other| other.at == fault.at));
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
    /// Whether it is deployed by ARM or Bicep, which leave alone what they no longer declare.
    fn is_incremental(&self) -> bool {
        let origin = self.old.and_then(|old| old.document.origin.as_ref());
        origin
            .is_some_and(|origin| origin.environment.language() != Language::Terraform && !origin.is_fragment)
    }

    /// All that can be said without playing it.
    pub(super) fn heading(&self) -> Difference {
        let status = match (
            self.old.is_some() || self.old_fault.is_some(),
            self.new.is_some() || self.new_fault.is_some(),
        ) {
            _ if self.is_successor => Status::Added,
            (false, _) => Status::Added,
            (_, false) if self.is_switched_off && self.is_incremental() => Status::LeftRunning,
            (_, false) => Status::Removed,
            _ => Status::Changed,
        };
        let of_fault = self.new_fault.map_or(String::new(), |fault| fault.at.path.clone());
        let (name, path, environment) = match self.new.or(self.old) {
            Some(setting) => (setting.name.clone(), setting.path.clone(), setting.environment.clone()),
            None => (of_fault.clone(), of_fault, String::new()),
        };
        let findings = |fault: Option<&Unread>| {
            Vec::from_iter(fault.filter(|unread| unread.is_error()).map(Located::unread))
        };
        let mut remarks = Vec::new();
        if let Some(old) = self.old.filter(|_| self.is_successor) {
            remarks.push(Observation::Succeeds { name: old.name.clone(), path: old.path.clone() });
        }
        if self.new.or(self.old).is_some_and(Opened::is_switched_off) {
            remarks.push(Observation::OffByDefault);
        } else if self.is_incremental() && matches!(status, Status::Removed | Status::LeftRunning) {
            remarks.push(Observation::NotDeleted);
        }
        if [self.old_fault, self.new_fault].into_iter().flatten().any(|fault| !fault.is_error()) {
            remarks.push(Observation::OneSideUnread);
        }
        Difference {
            name,
            path,
            environment,
            status,
            remarks,
            new_findings: findings(self.new_fault),
            fixed_findings: findings(self.old_fault),
            ..Difference::default()
        }
    }
}
