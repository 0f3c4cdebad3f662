//! What a search may change: the fields that are not locked, and some additions to the policy.

use super::rhythm::Floor;
use crate::design::{Design, Edit};
use crate::edit::knob::{Kind, Knob};
use crate::finding::{Fix, codes};
use crate::time::Minute;
use crate::workload::Random;

/// For each gene, the index of its option. The genes are the knobs, then the missing rules, then the floor.
pub type Choices = Vec<usize>;

pub struct Space<'a> {
    pub design: &'a Design,
    pub knobs: Vec<Knob<Edit>>,
    /// Each adds a scale-in rule where there is none. Its option 1 makes it.
    pub missing_rules: Vec<Fix<Edit>>,
    /// Option 0 is to have none.
    pub floors: Vec<Floor>,
    pub now: Minute,
}

pub enum Gene<'a> {
    Knob(&'a Knob<Edit>),
    MissingRule(&'a Fix<Edit>),
    Floor,
}

impl<'a> Space<'a> {
    pub fn new(design: &'a Design, mut floors: Vec<Floor>, now: Minute) -> Self {
        let (locked, knobs): (Vec<_>, Vec<_>) =
            design.policy().knobs().into_iter().partition(|knob| design.locks.contains(&knob.place));
        // A new condition or task must not get around a lock.
        for knob in locked {
            match knob.kind {
                Kind::Minimum => floors.clear(),
                Kind::Maximum => floors.retain(|floor| floor.size as f64 <= knob.value()),
                _ => {}
            }
        }
        let findings = design.policy().check(&design.context(now)).into_iter();
        let can_only_grow = findings.filter(|finding| finding.code == codes::NEVER_SCALES_IN.name);
        let missing_rules = can_only_grow.filter_map(|finding| finding.fixes.into_iter().next()).collect();
        Self { design, knobs, missing_rules, floors, now }
    }

    pub fn current(&self) -> Choices {
        let additions = vec![0; self.missing_rules.len() + 1];
        self.knobs.iter().map(|knob| knob.current).chain(additions).collect()
    }

    pub fn gene(&self, index: usize) -> Gene<'_> {
        match (self.knobs.get(index), self.missing_rules.get(index.wrapping_sub(self.knobs.len()))) {
            (Some(knob), _) => Gene::Knob(knob),
            (_, Some(fix)) => Gene::MissingRule(fix),
            (None, None) => Gene::Floor,
        }
    }

    pub fn options(&self, gene: usize) -> usize {
        match self.gene(gene) {
            Gene::Knob(knob) => knob.options.len(),
            Gene::MissingRule(_) => 2,
            Gene::Floor => self.floors.len() + 1,
        }
    }

    /// The genes that differ from the current policy's.
    pub fn changed(&self, choices: &Choices) -> Vec<usize> {
        let current = self.current();
        (0..choices.len()).filter(|gene| choices[*gene] != current[*gene]).collect()
    }

    pub fn without(&self, choices: &Choices, gene: usize) -> Choices {
        let mut plainer = choices.clone();
        plainer[gene] = self.current()[gene];
        plainer
    }

    pub fn lowers(&self, choices: &Choices) -> bool {
        self.knobs.iter().zip(choices).any(|(knob, option)| knob.lowers(*option))
    }

    /// The floor comes last, so that it copies the tuned rules and falls back to the tuned minimum.
    pub fn realise(&self, choices: &Choices) -> Option<(Design, Vec<Edit>)> {
        let mut edits = Vec::new();
        for gene in self.changed(choices) {
            match self.gene(gene) {
                Gene::Knob(knob) => edits.extend((knob.edits)(knob.options[choices[gene]])),
                Gene::MissingRule(fix) => edits.extend(fix.edits.clone()),
                Gene::Floor => {}
            }
        }
        let mut design = self.design.edited(&edits, self.now).ok()?;
        if let Some(floor) = choices.last()?.checked_sub(1).map(|index| &self.floors[index]) {
            let adding = floor.edits(design.policy());
            design = design.edited(&adding, self.now).ok().filter(|_| !adding.is_empty())?;
            edits.extend(adding);
        }
        Some((design, edits))
    }

    /// Turns one to three genes. `others` are good candidates, whose changes it may take over.
    pub fn mutated(&self, mut choices: Choices, others: &[&Choices], random: &mut Random) -> Choices {
        if !others.is_empty() && random.below(6) == 0 {
            let other = others[random.below(others.len())];
            let takes_all = random.below(2) == 0;
            for gene in self.changed(other) {
                if takes_all || random.below(2) == 0 {
                    choices[gene] = other[gene];
                }
            }
            return choices;
        }
        for _ in 0..[1, 1, 1, 2, 2, 3][random.below(6)] {
            // The floor is one gene among many, and has many options.
            let is_floor = !self.floors.is_empty() && random.below(10) == 0;
            let gene = if is_floor { choices.len() - 1 } else { random.below(choices.len()) };
            let (options, nudge) = (self.options(gene), 1 + random.below(2));
            let option = match random.below(6) {
                _ if is_floor => random.below(options),
                0 => random.below(options),
                1 => self.current()[gene],
                2 | 3 => choices[gene].saturating_sub(nudge),
                _ => (choices[gene] + nudge).min(options - 1),
            };
            choices[gene] = option;
            if random.below(2) == 0 {
                self.siblings(gene).into_iter().for_each(|sibling| choices[sibling] = option);
            }
        }
        choices
    }

    /// The same field with the same value in other rules. Scale-in waits for every rule, so one alone may gain nothing.
    pub fn siblings(&self, gene: usize) -> Vec<usize> {
        let Gene::Knob(own) = self.gene(gene) else { return vec![gene] };
        let is_alike = |other: &Knob<Edit>| {
            (&other.place.field, &other.options, other.current)
                == (&own.place.field, &own.options, own.current)
        };
        (0..self.knobs.len()).filter(|index| is_alike(&self.knobs[*index])).collect()
    }
}
