//! Plays seeded edits at random, with undo, redo, parameters, saving and reopening, on both clouds.

use std::collections::HashSet;

use super::*;
use crate::alibaba::{self, Comparison, Frequency, Group, New};
use crate::azure::{self, Kind, ScheduleKind, Setting};
use crate::finding::Ids;
use crate::sim::Direction;
use crate::time::{Days, TimeOfDay, Weekly};

const ZONES: [&str; 3] = ["UTC", "Europe/Berlin", "Asia/Shanghai"];

struct Dice(fastrand::Rng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    fn from(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    fn time(&mut self) -> TimeOfDay {
        TimeOfDay::new(self.from(0, 23), self.from(0, 1) * 30)
    }

    fn days(&mut self) -> Days {
        (0..=self.below(4)).map(|_| self.from(0, 6)).collect()
    }

    fn window(&mut self) -> Weekly {
        Weekly::between(self.days(), self.time(), self.time())
    }

    /// Never 0, which is the stand-in for a threshold.
    fn threshold(&mut self) -> f64 {
        self.from(5, 90) as f64
    }
}

fn azure_edit(setting: &Setting, dice: &mut Dice) -> azure::Edit {
    use azure::{Edit, Value};
    let condition = dice.pick(&setting.conditions());
    let (own, any) = ((condition.id, 0), dice.pick(&condition.ids().collect::<Vec<_>>()));
    let zone = dice.pick(&ZONES).to_owned();
    match dice.below(20) {
        0 | 1 => Edit::AddWindow { name: "Window".to_owned(), window: dice.window(), zone, floor: None },
        2 => Edit::AddRule {
            condition: condition.id,
            rule: setting.new_rule(dice.pick(&[Direction::Out, Direction::In])),
        },
        3 | 4 => Edit::Duplicate(any),
        5 | 6 if any.1 != 0 || !setting.is_default(condition) => Edit::Remove(any),
        7 => Edit::Move { condition: condition.id, by: dice.pick(&[-1, 1]) },
        8 | 9 => Edit::Set(own, Value::Holds(dice.flag())),
        10 => Edit::Set(own, Value::Floor(dice.pick(&[1, 2, 4]) * setting.target.partitions)),
        11 if !setting.is_default(condition) => {
            let kind = dice.pick(&[ScheduleKind::Weekly, ScheduleKind::Dates]);
            let values = [
                Value::ScheduleKind(kind),
                Value::Zone(zone),
                Value::Days(dice.days()),
                Value::StartTime(dice.time()),
            ];
            Edit::Set(own, dice.pick(&values))
        }
        12 if !setting.is_default(condition) => Edit::Set(own, Value::EndTime(Some(dice.time()))),
        13 => Edit::Set((0, 0), Value::Partitions(dice.pick(&[1, 2]))),
        14 => Edit::Set((0, 0), Value::Kind(dice.pick(&[Kind::ServiceBus, Kind::AppServicePlan]))),
        15 => Edit::Set(any, Value::Cooldown(dice.from(1, 60) * 60)),
        16 => Edit::Set(any, Value::Window(dice.from(5, 60) * 60)),
        _ => Edit::Set(any, Value::Threshold(dice.threshold())),
    }
}

fn alibaba_edit(group: &Group, dice: &mut Dice) -> alibaba::Edit {
    use alibaba::{Edit, Value};
    let ids: Vec<_> = group.ids().chain([0]).collect();
    let (item, other, part) = (dice.pick(&ids), dice.pick(&ids), dice.from(1, 3) as u32);
    let direction = dice.pick(&[Direction::Out, Direction::In]);
    match dice.below(24) {
        0 => Edit::Add(New::Alarm { direction, with_steps: dice.flag() }),
        1 => group.usual_task(),
        2 => Edit::Add(dice.pick(&[
            New::Partner { of: item },
            New::Condition { alarm: item },
            New::Rule { alarm: item },
        ])),
        3 => Edit::Add(New::Step { rule: item, width: 5.0 }),
        4 | 5 => Edit::Duplicate(item),
        6 if item != 0 => Edit::Remove((item, 0)),
        7 | 8 => Edit::Remove((item, part)),
        9 => Edit::Link { alarm: item, rule: other },
        10 => Edit::Unlink { alarm: item, rule: other },
        11 => Edit::Unshare { task: item, rule: other },
        12 => Edit::MoveEdge { alarm: item, step: (other, part), to: dice.threshold(), narrowest: 1.0 },
        13 | 14 => Edit::on(item, Value::Stepped(dice.flag())),
        15 | 16 => Edit::on(item, Value::RunsRule(dice.flag())),
        17 => Edit::on(item, Value::Frequency(dice.pick(Frequency::ALL))),
        18 => Edit::on(item, Value::Time(dice.time())),
        19 => Edit::on(item, Value::Days(dice.days())),
        20 => Edit::on(item, Value::Zone(dice.pick(&ZONES).to_owned())),
        21 => Edit::Set((item, 1), Value::Comparison(dice.pick(Comparison::ALL))),
        _ => Edit::Set((item, part), Value::Threshold(dice.threshold())),
    }
}

/// Those that the user can see, and so lock or dismiss a warning on.
fn shown_ids(policy: &Policy) -> Vec<Ids> {
    match policy {
        Policy::Azure(setting) => setting.conditions().into_iter().flat_map(azure::Profile::ids).collect(),
        Policy::Alibaba(group) => group.ids().map(|id| (id, 0)).collect(),
    }
}

/// One thing that a user might do. Returns whether it was accepted.
fn act(document: &mut Document, dice: &mut Dice) -> bool {
    let (design, now) = (&mut document.design, at(NOW));
    match dice.below(12) {
        0 => {
            let knobs = design.policy.knobs();
            design.locks.extend(knobs.get(dice.below(knobs.len() + 1)).map(|knob| knob.place.clone()));
            true
        }
        1 | 2 => {
            let findings = crate::assess::open_findings(design, None, Vec::new(), now);
            let Some(finding) = findings.get(dice.below(findings.len() + 1)) else { return false };
            match finding.fixes.first().filter(|_| dice.flag()) {
                Some(fix) => design.apply(fix.edits.clone(), now).is_ok(),
                None => {
                    design.dismissed.push(finding.dismissal());
                    true
                }
            }
        }
        3 => {
            let value = if dice.below(4) == 0 { String::new() } else { dice.threshold().to_string() };
            document.type_value(dice.pick(&["outAt", "inAt"]), &value).is_ok()
        }
        _ => {
            let edit: Edit = match &design.policy {
                Policy::Azure(setting) => azure_edit(setting, dice).into(),
                Policy::Alibaba(group) => alibaba_edit(group, dice).into(),
            };
            design.apply([edit], now).is_ok()
        }
    }
}

/// Returns how many exports were run and compared.
fn assert_sound(document: &Document) -> usize {
    let design = &document.design;
    let dismissed = design.dismissed.iter().map(|dismissal| &dismissal.place);
    for place in design
        .locks
        .iter()
        .chain(dismissed)
        .chain(design.policy.unresolved().iter().map(|entry| &entry.place))
    {
        assert!(design.policy.has(place.ids()), "{place:?} dangles");
    }
    assert_eq!(&Document::from_json(&document.to_json()).unwrap(), document);
    let mut compared = 0;
    for format in [Format::OpenedFile, Format::Template, Format::Tasks] {
        let Ok(export) = document.export(format) else { continue };
        let compact = export.text.to_lowercase().replace(char::is_whitespace, "");
        assert!(
            !compact.contains("\"threshold\":0,") && !compact.contains("\"threshold\":0}"),
            "a stand-in in {compact}"
        );
        let parameters = document.export(Format::Parameters).ok().filter(|_| format == Format::OpenedFile);
        let files: Vec<File> = [export]
            .iter()
            .chain(&parameters)
            .map(|export| File::read(&export.file_name, export.text.as_bytes()))
            .collect();
        let reopened = open(&files).unwrap().remove(0).document.design;
        let blocks =
            |design: &Design| design.policy.unresolved().iter().filter(|entry| entry.blocks()).count();
        assert_eq!(blocks(&reopened), blocks(design), "{format:?}");
        // Only a template that declares its namespace says how many partitions that has.
        let same_ladder = reopened.usage() == design.usage() || design.policy.alibaba().is_some();
        if let Some(outcome) = design.run().ok().filter(|_| same_ladder) {
            assert!(
                outcome.trace.sizes == sizes(&Design { policy: reopened.policy, ..design.clone() }),
                "{format:?}"
            );
            compared += 1;
        }
    }
    compared
}

fn play(mut document: Document, seed: u64) -> usize {
    document.design.load.minutes = 3 * DAY;
    let (mut dice, mut undo, mut compared) = (Dice(fastrand::Rng::with_seed(seed)), Undo::default(), 0);
    let mut used: HashSet<Ids> = HashSet::new();
    for _ in 0..25 {
        let before = document.clone();
        used.extend(shown_ids(&before.design.policy));
        if dice.below(8) == 0 {
            document = undo.go(dice.below(3) > 0, before.clone()).unwrap_or(before);
            used.clear();
        } else if act(&mut document, &mut dice) {
            for ids in shown_ids(&document.design.policy) {
                assert!(before.design.policy.has(ids) || !used.contains(&ids), "{ids:?} is used again");
            }
            undo.record(before);
            compared += assert_sound(&document);
        } else {
            assert_eq!(document, before, "a refused edit changed the design");
        }
    }
    compared
}

#[test]
fn random_edits_leave_nothing_dangling_and_export_what_runs() {
    let lacking_threshold =
        tasks::write(&alibaba::fixtures::article(), None).text.replace("\"Threshold\": 25,", "");
    let starts = [
        open_one(&fixture("editing/two-missing-parameters.json")),
        open_one(&fixture("editing/deployment-threshold.json")),
        Example::Weekends.design(at(NOW)).into(),
        Example::Steps.design(at(NOW)).into(),
        Example::Campaign.design(at(NOW)).into(),
        open_one(&lacking_threshold),
    ];
    for (index, start) in starts.into_iter().enumerate() {
        let attempt = |seed| {
            std::panic::catch_unwind(|| play(start.clone(), seed))
                .unwrap_or_else(|_| panic!("start {index}, seed {seed}"))
        };
        let compared: usize = (1..=60).map(attempt).sum();
        assert!(compared > 20, "start {index} came to only {compared} runs");
    }
}

/// The same files, with those that a patch changes in their new form.
fn patched(files: &[File], patch: &crate::export::Export) -> Vec<File> {
    let changed = |file: &File| {
        let path = file.saved.as_ref().unwrap().path();
        patch
            .files
            .iter()
            .find(|new| new.file_name == path)
            .map_or(file.clone(), |new| File::read(&path, new.text.as_bytes()))
    };
    files.iter().map(changed).collect()
}

#[test]
fn a_patch_of_random_edits_reopens_to_the_same_run() {
    let now = at(NOW);
    // Out of 60. A loop over a module's list cannot say every edit, and is then refused.
    for (fixture, least) in [
        ("terraform-plain", 50),
        ("bicep-plain", 50),
        ("alicloud", 50),
        ("terraform-environments", 30),
        ("bicep-environments", 30),
    ] {
        let files = crate::testing::source_fixture(fixture);
        let first = |files: &[File]| open(files).unwrap().remove(0).document;
        let (mut written, mut refusals) = (0, Vec::new());
        for seed in 1..=60 {
            let (mut document, mut dice) = (first(&files), Dice(fastrand::Rng::with_seed(seed)));
            document.design.load.minutes = 3 * DAY;
            for _ in 0..4 {
                let edit: Edit = match &document.design.policy {
                    Policy::Azure(setting) => azure_edit(setting, &mut dice).into(),
                    Policy::Alibaba(group) => alibaba_edit(group, &mut dice).into(),
                };
                document.design.apply([edit], now).ok();
            }
            assert_eq!(Document::from_json(&document.to_json()).unwrap(), document);
            let patch = match document.export(Format::Patch) {
                Ok(patch) => patch,
                Err(cause) => {
                    refusals.push(format!("{seed}: {cause}"));
                    continue;
                }
            };
            let reopened = first(&patched(&files, &patch)).design;
            let is_left_out = patch
                .notes
                .iter()
                .any(|note| note.contains("not in the patch") || note.contains("The provider"));
            if let Some(outcome) = document
                .design
                .run()
                .ok()
                .filter(|_| !is_left_out && reopened.usage() == document.design.usage())
            {
                let again = sizes(&Design { policy: reopened.policy, ..document.design.clone() });
                assert!(outcome.trace.sizes == again, "{fixture}, seed {seed}: {}", patch.text);
            }
            written += 1;
        }
        assert!(written >= least, "{fixture}: {written} {refusals:#?}");
    }
}
