//! What differs between the policies of two files or two checkouts.

mod around;
mod pairing;
mod written;

pub use pairing::{Checkout, Pair, pairs};
pub use written::{blocks, json, text};

use super::located::Located;
use crate::design::{Design, Opened, Outcome};
use crate::edit::outline::Change;
use crate::finding::Severity;
use crate::review::{Review, Verdict};
use crate::sim::Summary;
use crate::time::Minute;

#[derive(Default)]
pub struct Difference {
    pub name: String,
    pub path: String,
    pub environment: String,
    /// `added`, `removed` or `changed`.
    pub status: &'static str,
    pub changes: Vec<Change>,
    /// The old side and the new one, each if it is there and can run.
    pub runs: [Option<Run>; 2],
    /// Which load it is, or why a side did not run.
    pub remarks: Vec<String>,
    pub new_findings: Vec<Located>,
    pub fixed_findings: Vec<Located>,
    /// Those that fail now, and did not.
    pub broken: Vec<Verdict>,
    pub mended: Vec<Verdict>,
    /// The new policy, with the old one as its baseline.
    pub design: Option<Design>,
}

pub struct Run {
    pub summary: Summary,
    pub monthly_text: String,
    /// Each with its name.
    pub scenarios: Vec<(String, Summary)>,
}

type DesignFile<'a> = (&'a str, &'a Design);

/// What both sides are played against.
pub struct Footing<'a> {
    /// The design file beside the old setting and beside the new one, each with its path.
    pub designs: [Option<DesignFile<'a>>; 2],
    /// Gives a design the load that the user has asked for.
    pub prepare: &'a (dyn Fn(&Design) -> Result<Design, String> + Sync),
    pub is_load_given: bool,
    pub now: Minute,
}

/// One side, judged.
#[derive(Default)]
struct Side {
    run: Option<Run>,
    /// Each with what tells it from the others when its figures and its line have changed.
    findings: Vec<(String, Located)>,
    verdicts: Vec<Verdict>,
}

impl Difference {
    /// `None` if nothing differs. The error is about the load that was asked for.
    pub fn of(pair: &Pair, footing: &Footing) -> Result<Option<Self>, String> {
        let mut difference = pair.heading();
        let [old, new] = [pair.old, pair.new].map(|side| side.map(|opened| &opened.document.design));
        let files = [(pair.old, footing.designs[0]), (pair.new, footing.designs[1])]
            .map(|(side, beside)| design_file(side, beside));
        if let Some((old, new)) = old.zip(new) {
            difference.changes = old.policy().changes_to(new.policy());
            difference
                .changes
                .extend(around::changes(pair, files.map(|file| file.map(|(_, design)| design))));
            let has_same_marks = old.dismissed == new.dismissed
                && pair.old.map(Opened::allowances) == pair.new.map(Opened::allowances);
            if old.policy() == new.policy()
                && has_same_marks
                && difference.changes.is_empty()
                && !pair.is_successor
            {
                return Ok(None);
            }
        }
        let (designs, has_real_load) =
            on_one_load(pair, files[1].or(files[0]), footing, &mut difference.remarks)?;
        let mut judged = |opened: Option<&Opened>, design: &Option<Design>, which: &str| {
            let Some((opened, design)) = opened.zip(design.as_ref()) else { return Side::default() };
            let outcome = design
                .run()
                .map_err(|cause| difference.remarks.push(format!("The {which} policy cannot run. {cause}")));
            Side::of(opened, design, outcome.ok().as_ref(), has_real_load, footing.now)
        };
        let (before, after) = (judged(pair.old, &designs[0], "old"), judged(pair.new, &designs[1], "new"));
        difference.new_findings.extend(after.findings_not_in(&before));
        // What cannot be read is not mended.
        if pair.new_fault.is_none()
            && new.is_none_or(|new| !new.policy().unresolved().iter().any(|entry| entry.blocks()))
        {
            difference.fixed_findings.extend(before.findings_not_in(&after));
        }
        // An expectation that the change brings has never passed, and must do so now.
        let is_new = |index: usize| {
            let own = designs[1].as_ref().and_then(|design| design.expectations.get(index));
            files[1].is_some()
                && own.is_some_and(|own| files[0].is_none_or(|(_, old)| !old.expectations.contains(own)))
        };
        let passed = |side: &Side, index: usize| {
            side.verdicts.get(index).filter(|_| !is_new(index)).map(|verdict| verdict.passed)
        };
        for (index, verdict) in after.verdicts.iter().enumerate() {
            match (passed(&before, index), verdict.passed) {
                (Some(true) | None, false) => difference.broken.push(verdict.clone()),
                (Some(false), true) => difference.mended.push(verdict.clone()),
                _ => {}
            }
        }
        difference.runs = [before.run, after.run];
        let [old, mut new] = designs;
        if let Some((new, old)) = new.as_mut().zip(old) {
            new.pin_baseline(&old)?;
        }
        difference.design = new;
        Ok(Some(difference).filter(Self::says_something))
    }

    pub fn fails(&self) -> bool {
        !self.broken.is_empty() || self.new_findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// Rules that are only listed in another order, say, make no difference.
    fn says_something(&self) -> bool {
        let [before, after] =
            self.runs.each_ref().map(|run| run.as_ref().map(|run| (&run.summary, &run.scenarios)));
        let has_findings = !self.new_findings.is_empty() || !self.fixed_findings.is_empty();
        self.status != "changed"
            || !self.changes.is_empty()
            || before != after
            || has_findings
            || !self.broken.is_empty()
    }
}

/// The setting itself if it is a design file, and otherwise the one beside it.
fn design_file<'a>(side: Option<&'a Opened>, beside: Option<DesignFile<'a>>) -> Option<DesignFile<'a>> {
    side.filter(|opened| opened.has_own_load)
        .map(|opened| ("the design file", &opened.document.design))
        .or(beside)
}

/// The old design and the new one, and whether their load is the user's own.
fn on_one_load(
    pair: &Pair,
    from_file: Option<DesignFile>,
    footing: &Footing,
    remarks: &mut Vec<String>,
) -> Result<([Option<Design>; 2], bool), String> {
    let Some(first) = pair.old.or(pair.new) else { return Ok(([None, None], false)) };
    let base = from_file.map_or(&first.document.design, |(_, design)| design);
    let prepared = |side: Option<&Opened>| {
        side.map(|opened| (footing.prepare)(&opened.document.design.with_setting_of(base)?)).transpose()
    };
    let mut designs = [prepared(pair.old)?, prepared(pair.new)?];
    // A metric that only one side watches may tell of demand, which the other must meet too.
    if let [Some(old), Some(new)] = &mut designs {
        let only_old: Vec<_> = old
            .load
            .series
            .iter()
            .filter(|own| new.load.series.iter().all(|series| !series.key.same(&own.key)))
            .cloned()
            .collect();
        if old.load.recording == new.load.recording {
            new.load.series.extend(only_old);
            old.load = new.load.clone();
        }
    }
    let load = designs.iter().flatten().next().map(Design::load_in_words).unwrap_or_default();
    remarks.push(match from_file {
        _ if footing.is_load_given => format!("Played on {load}."),
        Some((path, _)) => format!("Played on {load}, as in {path}."),
        None => format!(
            "No load was given, so this is a sample sized to the {} policy: {load}.",
            if pair.old.is_some() { "old" } else { "new" }
        ),
    });
    Ok((designs, from_file.is_some() || footing.is_load_given))
}

impl Side {
    fn of(
        opened: &Opened,
        design: &Design,
        outcome: Option<&Outcome>,
        has_real_load: bool,
        now: Minute,
    ) -> Self {
        // As in `check`, a made-up load raises no finding.
        let review = Review::of(design, outcome.filter(|_| has_real_load), now);
        let sections = design.policy().outline();
        let open = review.findings.iter().filter(|finding| !opened.allows(finding.code, &finding.place));
        let keyed = open.map(|finding| {
            let title = sections
                .iter()
                .find(|section| section.ids == finding.place.ids())
                .map_or("", |section| &section.title);
            (format!("{title}\n{}", finding.place.field), Located::of(finding, opened, ""))
        });
        let run = |outcome: &Outcome| {
            let titles = design.scenarios().into_iter().map(|scenario| scenario.title());
            let scenarios = titles.zip(design.scenario_summaries().unwrap_or_default()).collect();
            Run { summary: outcome.summary.clone(), monthly_text: outcome.monthly_text(), scenarios }
        };
        let untested = |_: &_| Verdict {
            passed: false,
            promise: "An expectation".to_owned(),
            found: "the policy cannot run".to_owned(),
        };
        let verdicts = if outcome.is_some() {
            review.verdicts.clone()
        } else {
            design.expectations.iter().map(untested).collect()
        };
        Self { run: outcome.map(run), findings: keyed.collect(), verdicts }
    }

    fn findings_not_in(&self, other: &Self) -> Vec<Located> {
        let (mut own, mut theirs): (Vec<_>, Vec<_>) =
            (self.findings.iter().collect(), other.findings.iter().collect());
        // First those that stand in the same place. One whose condition was renamed still says the same.
        for by_place in [true, false] {
            own.retain(|(key, finding)| {
                let is_it = |(other_key, other): &&(String, Located)| {
                    (other.code, other.severity) == (finding.code, finding.severity)
                        && if by_place {
                            other_key == key
                        } else {
                            other.path == finding.path || other.message == finding.message
                        }
                };
                theirs.iter().position(is_it).map(|index| theirs.remove(index)).is_none()
            });
        }
        own.into_iter().map(|(_, finding)| finding.clone()).collect()
    }
}
