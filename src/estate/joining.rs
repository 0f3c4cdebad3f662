//! Joins settings, sizes, metrics and logs by resource id, and production with the code by name.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::doubt::Doubt;
use super::sorting::Evidence;
use super::{Code, Entry, Lead, Sorted, Unread};
use crate::azure::formats::replies::plain_id;
use crate::design::{Design, Policy};
use crate::project::{Opened, Project, Standing};
use crate::time::Minute;
use crate::{alibaba, azure};

impl Sorted {
    /// A lead for each setting, and what could not be read or belongs to none.
    pub fn joined(mut self, projects: &[Project], now: Minute) -> (Vec<Lead>, Vec<Unread>) {
        let (mut leads, instances) = self.running(now);
        add_code(&mut leads, projects);
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, lead) in leads.iter().enumerate() {
            let policy = lead.document.design.policy();
            let own =
                policy.alibaba().and_then(|group| instances.get(&group.id)).into_iter().flatten().cloned();
            for id in policy.resource_ids().into_iter().chain(own) {
                owners.entry(id).or_default().push(index);
            }
        }
        let owners_of = |ids: &BTreeSet<String>| -> BTreeSet<usize> {
            ids.iter().filter_map(|id| owners.get(id)).flatten().copied().collect()
        };
        for Evidence { entry, ids } in &self.metrics {
            let claimants = owners_of(ids);
            self.unread.extend(claimants.is_empty().then(|| unclaimed(entry, ids)));
            for index in &claimants {
                let lead = &mut leads[*index];
                lead.metrics.push(entry.clone());
                // In a file that is not about this group alone, only the instances known to be its own count.
                if let Some(group) = lead.document.design.policy().alibaba()
                    && (claimants.len() > 1 || !ids.contains(&group.id))
                {
                    lead.instances = Some(instances.get(&group.id).cloned().unwrap_or_default());
                }
            }
        }
        for Evidence { entry, ids } in &self.logs {
            let mut claimants = owners_of(ids);
            // The history of a namespace is not that of a plan which watches its queue.
            claimants.retain(|index| {
                let setting = leads[*index].document.design.policy().azure();
                setting.is_none_or(|own| {
                    [&own.live_id, &own.target.id].iter().any(|id| ids.contains(&plain_id(id)))
                })
            });
            self.unread.extend(claimants.is_empty().then(|| unclaimed(entry, ids)));
            claimants.into_iter().for_each(|index| leads[index].logs.push(entry.clone()));
        }
        for refusal in self.refusals {
            let doubt = Doubt::NotCollected { part: refusal.part, why: refusal.why };
            self.unread.push(Unread::new(&refusal.not_collected, &doubt));
            for index in owners.get(&refusal.not_collected.to_lowercase()).into_iter().flatten() {
                leads[*index].doubts.push(doubt.clone());
            }
        }
        for unread in projects.iter().flat_map(|project| project.coverage.places()) {
            self.unread.push(Unread { line: unread.at.line, ..Unread::new(&unread.at.path, &unread.reason) });
        }
        (leads, self.unread)
    }

    /// What the replies describe, with the instances of each Alibaba group.
    fn running(&mut self, now: Minute) -> (Vec<Lead>, BTreeMap<String, Vec<String>>) {
        let lead = |policy: Policy| Lead::new(Design::new(&policy.name(), policy, now).into(), true);
        let (settings, conflicts) = azure::formats::replies::settings(&self.azure);
        let mut leads: Vec<Lead> = settings.into_iter().map(Policy::Azure).map(lead).collect();
        let (groups, faults) = alibaba::formats::replies::groups(&self.alibaba);
        self.unread
            .extend(conflicts.into_iter().chain(faults).map(|(file, cause)| Unread::new(&file, cause)));
        let mut instances = BTreeMap::new();
        for described in groups {
            instances.insert(described.group.id.clone(), described.instances);
            let mut own = lead(Policy::Alibaba(described.group));
            own.document.design.sku = described.instance_type;
            own.doubts.extend((!described.is_whole).then_some(Doubt::PartOfPolicy));
            leads.push(own);
        }
        (leads, instances)
    }
}

impl Lead {
    fn new(document: crate::design::Document, is_running: bool) -> Self {
        Self {
            document,
            is_running,
            code: None,
            metrics: Vec::new(),
            logs: Vec::new(),
            instances: None,
            doubts: Vec::new(),
        }
    }
}

fn unclaimed(entry: &Entry, ids: &BTreeSet<String>) -> Unread {
    match ids.first() {
        Some(id) => Unread::new(
            &entry.name,
            format!("It is of {}, which none of the settings scales or watches.", id),
        ),
        None => {
            Unread::new(&entry.name, "It does not say which resource it is of, so it was joined to none.")
        }
    }
}

/// A setting of the code joins a running one only if each can mean no other. The rest get leads of their own.
fn add_code(leads: &mut Vec<Lead>, projects: &[Project]) {
    let is_deployable = |opened: &&Opened| !opened.has_own_load && opened.standing != Standing::Library;
    let written: Vec<(usize, &Opened)> = projects
        .iter()
        .enumerate()
        .flat_map(|(index, project)| {
            project.opened.iter().filter(is_deployable).map(move |opened| (index, opened))
        })
        .collect();
    let mut pairs = Vec::new();
    for (place, (_, opened)) in written.iter().enumerate() {
        for (index, lead) in leads.iter().enumerate() {
            let likeness = opened.document.design.policy().likeness_to(lead.document.design.policy());
            pairs.extend(likeness.map(|likeness| (place, index, (!opened.is_switched_off(), likeness))));
        }
    }
    for (place, (project, opened)) in written.into_iter().enumerate() {
        let code =
            Code { document: opened.document.clone(), project, environment: opened.environment.clone() };
        let own = || pairs.iter().filter(|pair| pair.0 == place);
        let is_unrivalled = |pair: &&(usize, usize, _)| {
            let mut rivals = pairs.iter().filter(|other| (other.0 == pair.0) != (other.1 == pair.1));
            rivals.all(|rival| rival.2 < pair.2)
        };
        match own().find(is_unrivalled) {
            Some((_, index, _)) => leads[*index].code = Some(code),
            None if opened.is_switched_off() => {}
            None => {
                let mut lead = Lead { code: Some(code), ..Lead::new(opened.document.clone(), false) };
                for (_, index, _) in own() {
                    leads[*index].doubts.push(Doubt::Namesakes);
                    lead.doubts = vec![Doubt::Namesakes];
                }
                leads.push(lead);
            }
        }
    }
    for lead in leads.iter_mut().filter(|lead| lead.is_running && lead.code.is_some()) {
        lead.doubts.retain(|doubt| *doubt != Doubt::Namesakes);
    }
}
