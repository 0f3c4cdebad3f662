//! What differs between the policies of two files or two checkouts.

mod around;
mod pairing;
mod unread;
mod written;

pub use pairing::{Checkout, Pair, pairs};
pub use unread::UnreadChange;

use super::located::Located;
use crate::assess::{self, Assessment, Judgement, Verdict};
use crate::choice::choice;
use crate::design::Design;
use crate::edit::outline::Change;
use crate::finding::Severity;
use crate::message::Remark;
use crate::project::Opened;
use crate::project::coverage::Unread;
use crate::time::Minute;
use crate::words::quoted;

/// All that differs between two sides.
pub struct Differences {
    /// What has changed and could not be read.
    pub unread: Vec<UnreadChange>,
    pub differences: Vec<Difference>,
    /// About the checkouts as a whole.
    pub notes: Vec<String>,
}

impl Differences {
    pub fn of(old: &Checkout, new: &Checkout, differences: Vec<Difference>) -> Self {
        let unread = unread::changes(old, new, &differences);
        let is_untouched =
            |fault: &&Unread| fault.is_error() && unread.iter().all(|change| change.place.at != fault.at);
        let mut notes: Vec<String> = new
            .unread
            .iter()
            .filter(is_untouched)
            .map(|fault| format!("Not compared, since it cannot be read on either side: {fault}"))
            .collect();
        notes.dedup();
        let is_new = |stray: &&crate::project::Stray| {
            !old.strays.iter().any(|other| other.names == stray.names && other.at.path == stray.at.path)
        };
        notes.extend(new.strays.iter().filter(is_new).map(|stray| format!("{}: {stray}", stray.at)));
        let is_about_values = |remark: &&Remark| {
            matches!(remark, Remark::UnsetVariable(_) | Remark::SetVariable(_) | Remark::UnusedValues(_))
        };
        notes.extend(new.remarks.iter().filter(is_about_values).map(Remark::to_string));
        Self { unread, differences, notes }
    }
}

choice! {
    Status {
        Changed = "changed" => "Changed",
        Added = "added" => "Added",
        Removed = "removed" => "Removed",
        LeftRunning = "left-running" => "Left running",
    }
}

/// What is said beside one difference.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Observation {
    #[error("It is compared with {} of {path}, whose place it seems to take.", quoted(.name))]
    Succeeds { name: String, path: String },
    #[error("It is off unless a caller switches it on.")]
    OffByDefault,
    #[error(
        "An incremental deployment does not delete it, so the old policy goes on scaling until someone deletes or disables it."
    )]
    NotDeleted,
    #[error("Its module could be read on one side only, so the two are not compared.")]
    OneSideUnread,
    #[error("The {side} policy cannot run. {cause}")]
    CannotRun { side: &'static str, cause: String },
    #[error(
        "The two sides have different loads or assumptions. Both are played on the new side's, so that only the policies differ."
    )]
    OneFooting,
    #[error("Played on {0}.")]
    GivenLoad(String),
    #[error("Played on {load}, with the expectations and the assumptions of {path}.")]
    GivenLoadWithFile { load: String, path: String },
    #[error("Played on {load}, as in {path}.")]
    LoadOfFile { load: String, path: String },
    #[error("No load was given, so this is a sample sized to the {side} policy: {load}.")]
    SampleLoad { side: &'static str, load: String },
}

#[derive(Default)]
pub struct Difference {
    pub name: String,
    pub path: String,
    pub environment: String,
    pub status: Status,
    pub changes: Vec<Change>,
    /// The old side and the new one, each if it is there and can run.
    pub sides: [Option<Assessment>; 2],
    /// Which load it is, or why a side did not run.
    pub remarks: Vec<Observation>,
    pub new_findings: Vec<Located>,
    pub fixed_findings: Vec<Located>,
    /// Those that fail now, and did not.
    pub broken: Vec<Judgement>,
    pub mended: Vec<Judgement>,
    /// The new policy, with the old one as its alternative.
    pub design: Option<Design>,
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
    assessment: Option<Assessment>,
    /// Each with what tells it from the others when its figures and its line have changed.
    findings: Vec<(String, Located)>,
}

impl Difference {
    /// `None` if nothing differs. The error is about the load that was asked for.
    pub fn of(pair: &Pair, footing: &Footing) -> Result<Option<Self>, String> {
        let mut difference = pair.heading();
        // It costs and scales as before, so figures on one side only would mislead.
        if difference.status == Status::LeftRunning {
            return Ok(Some(difference));
        }
        let [old, new] = [pair.old, pair.new].map(|side| side.map(|opened| &opened.document.design));
        let files = [(pair.old, footing.designs[0]), (pair.new, footing.designs[1])]
            .map(|(side, beside)| design_file(side, beside));
        if let Some((old, new)) = old.zip(new) {
            difference.changes = old.policy().changes_to(new.policy());
            difference
                .changes
                .extend(around::changes(pair, files.map(|file| file.map(|(_, design)| design))));
            if let Some((old, new)) = pair.old.zip(pair.new).filter(|_| difference.changes.is_empty()) {
                difference.changes = unread::between(&old.unworked, &new.unworked);
            }
            difference
                .changes
                .extend(pair.old.zip(pair.new).into_iter().flat_map(|(old, new)| unread::behind(old, new)));
            if old.policy() == new.policy()
                && old.dismissed == new.dismissed
                && difference.changes.is_empty()
                && !pair.is_successor
            {
                return Ok(None);
            }
        }
        let designs = on_one_load(pair, files[1].or(files[0]), footing, &mut difference.remarks)?;
        let mut judged = |opened: Option<&Opened>, design: &Option<Design>, side: &'static str| {
            let Some((opened, design)) = opened.zip(design.as_ref()) else { return Side::default() };
            let run = design.run();
            difference.remarks.extend(
                run.as_ref().err().map(|cause| Observation::CannotRun { side, cause: cause.clone() }),
            );
            Side::of(
                opened,
                design,
                Assessment::of(design, run.as_ref().map_err(String::as_str), footing.now),
            )
        };
        let (before, mut after) =
            (judged(pair.old, &designs[0], "old"), judged(pair.new, &designs[1], "new"));
        if let ([Some(known), Some(now)], Some(assessment)) =
            (designs.each_ref().map(|design| design.as_ref()?.sku()), &mut after.assessment)
            && known.cores != now.cores
        {
            assessment.doubt_the_size(known, now);
        }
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
        let status_before = |index: usize| {
            Some(before.assessment.as_ref()?.expectations.get(index).filter(|_| !is_new(index))?.status)
        };
        for (index, judgement) in
            after.assessment.iter().flat_map(|assessment| &assessment.expectations).enumerate()
        {
            match (status_before(index), judgement.status) {
                (Some(Verdict::Fail | Verdict::Untested), Verdict::Pass) => {
                    difference.mended.push(judgement.clone())
                }
                (_, Verdict::Pass)
                | (Some(Verdict::Fail), _)
                | (Some(Verdict::Untested), Verdict::Untested) => {}
                _ => difference.broken.push(judgement.clone()),
            }
        }
        if let [Some((_, old)), Some((_, new))] = files
            && (new.is_set_apart_from(old) || old.is_set_apart_from(new))
        {
            difference.remarks.push(Observation::OneFooting);
        }
        difference.sides = [before.assessment, after.assessment]
            .map(|side| side.filter(|assessment| assessment.summary.is_ok()));
        let [old, mut new] = designs;
        if let Some((new, old)) = new.as_mut().zip(old) {
            new.alternatives.clear();
            new.add_alternative("Before", &old)?;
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
            self.sides.each_ref().map(|side| side.as_ref().map(|side| (&side.summary, &side.scenarios)));
        let has_findings = !self.new_findings.is_empty() || !self.fixed_findings.is_empty();
        self.status != Status::Changed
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

/// The old design and the new one.
fn on_one_load(
    pair: &Pair,
    from_file: Option<DesignFile>,
    footing: &Footing,
    remarks: &mut Vec<Observation>,
) -> Result<[Option<Design>; 2], String> {
    let Some(first) = pair.old.or(pair.new) else { return Ok([None, None]) };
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
        Some((path, _)) if footing.is_load_given => {
            Observation::GivenLoadWithFile { load, path: path.to_owned() }
        }
        None if footing.is_load_given => Observation::GivenLoad(load),
        Some((path, _)) => Observation::LoadOfFile { load, path: path.to_owned() },
        None => Observation::SampleLoad { side: if pair.old.is_some() { "old" } else { "new" }, load },
    });
    Ok(designs)
}

impl Side {
    fn of(opened: &Opened, design: &Design, assessment: Assessment) -> Self {
        let sections = design.policy().outline();
        // That a result depends on an assumption says nothing about the change.
        let findings =
            assessment.findings.iter().filter(|finding| finding.code != assess::ASSUMPTION_MATTERS.name);
        let keyed = findings.map(|finding| {
            let section = sections.iter().find(|section| section.ids == finding.place.ids());
            let title = section.map_or("", |section| &section.title);
            (format!("{title}\n{}", finding.place.field), Located::of(finding, opened))
        });
        Self { findings: keyed.collect(), assessment: Some(assessment) }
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
