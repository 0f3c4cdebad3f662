//! All the findings of one or more projects, with what could not be read.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::located::Located;
use crate::assess;
use crate::azure::checks::across_files;
use crate::azure::symbolic::GROUP;
use crate::finding::Finding;
use crate::project::Opened;
use crate::project::coverage::Unread;
use crate::time::Minute;

/// A policy, with the number of the input that it is from.
pub type Member<'a> = (usize, &'a Opened);

/// The settings of each resource, so that those of different files can be found to compete.
pub struct Claims<'a>(HashMap<String, Vec<Member<'a>>>);

fn target_of(opened: &Opened) -> Option<String> {
    opened.document.design.policy().azure()?.target.identity()
}

impl<'a> Claims<'a> {
    pub fn among(members: &[Member<'a>]) -> Self {
        let mut all: HashMap<String, Vec<Member>> = HashMap::new();
        for member in members.iter().filter(|(_, opened)| !opened.is_switched_off()) {
            target_of(member.1).into_iter().for_each(|target| all.entry(target).or_default().push(*member));
        }
        Self(all)
    }

    fn conflict(&self, (input, opened): Member) -> Option<Finding<crate::azure::Edit>> {
        let setting = opened.document.design.policy().azure()?;
        // The deployments of one repository often give one name to resources of different groups.
        let is_placed = !setting.target.id.contains(GROUP);
        let may_clash = |(other_input, other): &&Member| {
            other.path != opened.path
                && (*other_input != input || (is_placed && other.environment != opened.environment))
        };
        let rivals = self.0.get(&target_of(opened)?)?.iter().filter(may_clash);
        rivals.into_iter().find_map(|(_, other)| {
            across_files(setting, other.document.design.policy().azure()?, &other.path)
        })
    }
}

/// Findings from a run are made only where the load is the user's own.
pub fn findings_of(member: Member, claims: &Claims, now: Minute) -> Vec<Located> {
    let (opened, design) = (member.1, &member.1.document.design);
    let outcome = opened.has_own_load.then(|| design.run().ok()).flatten();
    let conflicts = claims.conflict(member).into_iter().map(Finding::widened).collect();
    assess::open_findings(design, outcome.as_ref(), conflicts, now)
        .iter()
        .map(|finding| Located::of(finding, opened))
        .collect()
}

pub fn unread_json(unread: &Unread) -> Value {
    json!({ "file": unread.at.path, "line": unread.at.line, "message": unread.reason.to_string(), "environments": unread.environments })
}
