//! A policy as it runs: the resources and series that are its own, and how it stands to its code.

use std::sync::Arc;

use super::{Design, Policy};
use crate::azure::symbolic;
use crate::choice::Choice;
use crate::edit::outline::Change;
use crate::workload::Watched;
use crate::workload::import::Found;

impl Policy {
    /// In lower case.
    pub fn resource_ids(&self) -> Vec<String> {
        match self {
            Self::Azure(setting) => setting.resource_ids(),
            Self::Alibaba(group) => Vec::from_iter(Some(group.id.clone()).filter(|id| !id.is_empty())),
        }
    }

    /// The id of what it scales, the kind of that, and its resource group or region if that is known.
    pub fn whereabouts(&self) -> (String, String, Option<String>) {
        match self {
            Self::Azure(setting) => {
                let group = setting.known_scope("resourceGroups").map(str::to_owned);
                (
                    symbolic::readable(&setting.target.id),
                    crate::words::capitalised(setting.target.kind.words()),
                    group,
                )
            }
            Self::Alibaba(group) => {
                (group.id.clone(), "Scaling group".to_owned(), Some(group.region.clone()))
            }
        }
    }

    /// Whether a monitor's series says that it is this very metric, of the resource that the rule watches.
    pub fn is_measured_by(&self, metric: &Watched, found: &Found) -> bool {
        match self {
            Self::Azure(setting) => setting.is_measured_by(metric, found),
            Self::Alibaba(group) => group.is_measured_by(metric, found),
        }
    }

    pub fn has_sizes_in(&self, found: &Found) -> bool {
        match self {
            Self::Azure(setting) => setting.has_sizes_in(found),
            Self::Alibaba(group) => group.has_sizes_in(found),
        }
    }

    pub fn has_arrivals_in(&self, found: &Found) -> bool {
        self.azure().is_some_and(|setting| setting.has_arrivals_in(found))
    }

    /// How surely this code is that of `running`. `None` if it is not.
    pub fn likeness_to(&self, running: &Self) -> Option<usize> {
        match (self, running) {
            (Self::Azure(code), Self::Azure(running)) => code.likeness_to(running),
            (Self::Alibaba(code), Self::Alibaba(running)) => code.likeness_to(running),
            _ => None,
        }
    }

    /// This code, changed to scale as `running` does.
    fn scaling_as(&self, running: &Self) -> Self {
        match (self, running) {
            (Self::Azure(code), Self::Azure(running)) => Self::Azure(code.scaling_as(running)),
            (Self::Alibaba(code), Self::Alibaba(running)) => Self::Alibaba(code.scaling_as(running)),
            _ => self.clone(),
        }
    }

    /// The fields in which `running` scales otherwise than this code says.
    pub fn drift_to(&self, running: &Self) -> Vec<Change> {
        let mut code = self.clone();
        // A size that the code does not declare cannot differ from it.
        if let (Self::Azure(code), Some(running)) = (&mut code, running.azure())
            && code.target.sku.is_empty()
        {
            code.target.sku.clone_from(&running.target.sku);
        }
        code.changes_to(&code.scaling_as(running))
    }
}

impl Design {
    /// This running design, with its policy spelt as `code` spells it, so that what differs can leave as a patch.
    pub fn in_code_of(&self, code: &Self) -> Self {
        let mut design = Self {
            policy: code.policy.scaling_as(&self.policy),
            dismissed: code.dismissed.clone(),
            ..self.clone()
        };
        for (old, new) in self.policy.watched().into_iter().zip(design.policy.watched()) {
            let is_respelt = old.key.metric.eq_ignore_ascii_case(&new.key.metric)
                && old.key.dimensions == new.key.dimensions;
            for series in
                design.load.series.iter_mut().filter(|series| is_respelt && series.key.same(&old.key))
            {
                series.key = new.key.clone();
            }
        }
        if let Some(history) = design.history.as_mut().map(Arc::make_mut) {
            history.policy = code.policy.scaling_as(&history.policy);
        }
        design.settle();
        design
    }
}
