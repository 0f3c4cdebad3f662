//! A group as it runs: which series are its own, and how it stands to its code.

use std::collections::HashMap;

use super::{Group, RuleRef, TaskAction};
use crate::finding::Id;
use crate::workload::import::Found;
use crate::workload::{Watched, matching};

impl Group {
    /// CloudMonitor's replies do not name their metric, so only one that has a label is taken.
    pub fn is_measured_by(&self, metric: &Watched, found: &Found) -> bool {
        let is_named = found.names.iter().any(|name| name.eq_ignore_ascii_case(&metric.key.metric));
        is_named && found.resource.is_empty() && matching::has_filter_of(found, metric)
    }

    pub fn has_sizes_in(&self, found: &Found) -> bool {
        found.names == ["TotalInstanceCount"] && found.tags.iter().any(|(_, id)| *id == self.id)
    }

    /// How surely this code is that of `running`. `None` if it is not.
    pub fn likeness_to(&self, running: &Self) -> Option<usize> {
        if self.id == running.id {
            return Some(2);
        }
        (self.id.is_empty() && self.name == running.name)
            .then_some(usize::from(self.region == running.region))
    }

    /// This code, changed to scale as `running` does. An item keeps its id, and with that its address in the code.
    pub fn scaling_as(&self, running: &Self) -> Self {
        let mut changed = Self { cooldown: running.cooldown, last_id: self.next_id() - 1, ..self.clone() };
        // Bounds that its scheduled tasks move say nothing about the code.
        let moving = running.moving_sizes();
        if !moving.contains(&"min_size") {
            changed.minimum = running.minimum;
        }
        if !moving.contains(&"max_size") {
            changed.maximum = running.maximum;
        }
        changed.desired = self.desired.map(|size| size.min(changed.maximum).max(changed.minimum));
        let (mut rules, mut alarms, mut tasks) =
            (running.rules.clone(), running.alarms.clone(), running.tasks.clone());
        let mut ids: HashMap<Id, Id> = HashMap::new();
        let mut renumber = |id: &mut Id, namesake: Option<Id>| {
            let new = namesake
                .filter(|namesake| !ids.values().any(|taken| taken == namesake))
                .unwrap_or_else(|| {
                    changed.last_id += 1;
                    changed.last_id
                });
            ids.insert(std::mem::replace(id, new), new);
        };
        for rule in &mut rules {
            renumber(&mut rule.id, self.rules.iter().find(|own| own.name == rule.name).map(|own| own.id));
        }
        for alarm in &mut alarms {
            renumber(&mut alarm.id, self.alarms.iter().find(|own| own.name == alarm.name).map(|own| own.id));
        }
        for task in &mut tasks {
            renumber(&mut task.id, self.tasks.iter().find(|own| own.name == task.name).map(|own| own.id));
        }
        let of_tasks = tasks
            .iter_mut()
            .filter_map(|task| if let TaskAction::Run(rule) = &mut task.action { Some(rule) } else { None });
        for reference in alarms.iter_mut().flat_map(|alarm| &mut alarm.rules).chain(of_tasks) {
            if let RuleRef::Rule(id) = reference {
                *id = ids[id];
            }
        }
        // Replies come in an order of their own.
        rules.sort_by_key(|rule| rule.id);
        alarms.sort_by_key(|alarm| alarm.id);
        tasks.sort_by_key(|task| task.id);
        Self { rules, alarms, tasks, ..changed }
    }
}
