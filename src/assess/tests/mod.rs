//! Every check is shown to fire, and every fix to work, by one harness.

mod alibaba;
mod azure;
mod azure_runs;

use super::*;
use crate::choice::Choice;
use crate::design::examples::Example;
use crate::design::{Policy, Promise};
use crate::testing::NOW;
use crate::time::{DAY, WEEK, at};
use crate::workload::Shape;

fn design(policy: Policy) -> Design {
    let mut design = Design::new("test", policy, at(NOW));
    (design.assumptions.price, design.load.sample) = (Some(0.2), None);
    design
}

fn findings(design: &Design, with_run: bool) -> Vec<Finding<Edit>> {
    let outcome = design.run().ok().filter(|_| with_run);
    sorted_out(design, super::findings(design, outcome.as_ref(), at(NOW))).1
}

/// Asserts that each fix removes its finding and adds no error, and that fixing goes on to an end.
#[track_caller]
fn assert_fixes_work(design: &Design, with_run: bool) {
    let before = findings(design, with_run);
    for (finding, fix) in
        before.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix)))
    {
        let fixed = design.edited(&fix.edits, at(NOW)).unwrap();
        for after in findings(&fixed, with_run) {
            let same = (after.code, &after.place, &after.headline)
                == (finding.code, &finding.place, &finding.headline);
            assert!(!same, "{:?} leaves {}", fix.label, after.message());
            let is_new = before.iter().all(|old| old.code != after.code);
            assert!(
                !(is_new && after.severity == Severity::Error),
                "{:?} adds {}",
                fix.label,
                after.message()
            );
        }
    }
    let mut mended = design.clone();
    for _ in 0..40 {
        let Some(fix) =
            findings(&mended, with_run).into_iter().find_map(|finding| finding.fixes.into_iter().next())
        else {
            return;
        };
        mended.apply(fix.edits, at(NOW)).unwrap();
    }
    panic!(
        "the fixes do not converge: {:?}",
        findings(&mended, with_run).iter().map(Finding::message).collect::<Vec<_>>()
    );
}

/// A faulty policy, the code that it must get, and words that the message or a fix must hold.
type Case = (Policy, &'static str, &'static [&'static str]);

fn assert_cases(cases: &[Case]) {
    let mut failures = Vec::new();
    for (policy, code, words) in cases {
        let design = design(policy.clone());
        let all = findings(&design, false);
        let said = |finding: &Finding<Edit>| {
            format!(
                "{}: {} {:?}",
                finding.code,
                finding.message(),
                finding.fixes.iter().map(|fix| &fix.label).collect::<Vec<_>>()
            )
        };
        if !all
            .iter()
            .any(|finding| finding.code == *code && words.iter().all(|word| said(finding).contains(word)))
        {
            failures.push(format!(
                "wanted {code} with {words:?}, got {:#?}",
                all.iter().map(said).collect::<Vec<_>>()
            ));
        }
        assert_fixes_work(&design, false);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_check_on_a_policy_has_a_case() {
    let covered: Vec<&str> =
        azure::cases().iter().chain(&alibaba::cases()).map(|(_, code, _)| *code).collect();
    let checked = crate::azure::checks::ALL
        .iter()
        .map(|check| check.code)
        .chain(crate::alibaba::checks::ALL.iter().map(|check| check.code));
    assert_eq!(
        checked.map(|code| code.name).filter(|name| !covered.contains(name)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn the_recommended_examples_have_no_warning() {
    let as_in_the_article = [Example::ArticleCpu, Example::BusinessHours, Example::Weekends];
    for example in Example::ALL.iter().filter(|example| !as_in_the_article.contains(example)) {
        let serious = findings(&example.design(at(NOW)), true)
            .into_iter()
            .filter(|finding| finding.severity != Severity::Note);
        assert_eq!(serious.map(|finding| finding.message()).collect::<Vec<_>>(), [""; 0], "{example:?}");
    }
}

#[test]
fn a_run_shows_what_the_policy_alone_cannot() {
    let on = |example: Example, shape, peak, code: &str| {
        let mut design = example.design(at(NOW));
        (design.load.shape, design.load.peak, design.load.minutes) = (shape, peak, WEEK);
        assert_fixes_work(&design, true);
        findings(&design, true)
            .into_iter()
            .find(|finding| finding.code == code)
            .unwrap_or_else(|| panic!("{example:?} lacks {code}"))
            .message()
    };
    assert!(
        on(Example::AppService, Shape::Steady, 12.0, "stuck-at-maximum").contains("and the maximum is 10")
    );
    assert!(
        on(Example::ArticleCpu, Shape::BusinessWeek, 3.6, "oscillates")
            .contains("undone within half an hour")
    );
    for example in [Example::Recommended, Example::Steps] {
        assert!(on(example, Shape::NightlyBatch, 7.0, "predictable-peak").contains("on 7 days"));
    }
}

#[test]
fn a_disputed_assumption_is_reported_only_when_it_changes_the_run() {
    let disputed = |example: Example| {
        let design = example.design(at(NOW));
        further_runs::all(&design, &design.run().unwrap())
            .into_iter()
            .filter(|finding| finding.code == "assumption-matters")
            .map(|finding| finding.place.field.to_string())
            .collect::<Vec<_>>()
    };
    assert!(disputed(Example::Tracking).contains(&"scale-in-factor".to_owned()));
    assert_eq!(disputed(Example::ArticleCpu), [""; 0]);
}

#[test]
fn a_stale_window_is_reported_only_where_the_run_shows_waste() {
    let on = |shape, base, peak| {
        let policy = crate::azure::fixtures::plan([2, 20, 2], &["cpu > 70 +2 w20 c5", "cpu < 25 -1"]);
        let mut design = design(Policy::Azure(policy));
        (design.load.shape, design.load.base, design.load.peak, design.load.minutes) =
            (shape, base, peak, DAY);
        let was = design.run().unwrap().summary;
        let mut all = further_runs::all(&design, &design.run().unwrap()).into_iter();
        let finding = all.find(|finding| finding.code == "stale-window")?;
        let then = design.edited(&finding.fixes[0].edits, at(NOW)).unwrap().run().unwrap().summary;
        assert!(then.unit_hours < was.unit_hours && then.overloaded_minutes <= was.overloaded_minutes);
        Some(finding.message())
    };
    // Two instances at 50% never scale out.
    assert_eq!(on(Shape::Steady, 1.0, 1.0), None);
    // At 95% one step is enough, but five minutes later the window still averages above 70%.
    assert!(on(Shape::Steady, 1.9, 1.9).unwrap().contains("takes 27 min"));
}

#[test]
fn expectations_pass_and_fail_on_the_runs_own_numbers() {
    let mut design = Example::BusinessHours.design(at(NOW));
    (design.load.minutes, design.load.peak, design.assumptions.price) = (DAY, 0.5, Some(1.0));
    let size = |at_least, units, when| Promise::Size {
        at_least,
        units,
        window: crate::azure::fixtures::weekly(when),
        zone: "UTC".to_owned(),
    };
    // 16 units serve from 06:03 to 21:03, which bills 16 hours at 16 and 8 hours at 1.
    let cases = [
        (Promise::Cost { most: 264.0 }, true),
        (Promise::Cost { most: 263.0 }, false),
        (Promise::Overload { most_minutes: 0 }, true),
        (Promise::Actions { most_a_day: 2 }, true),
        (Promise::Actions { most_a_day: 1 }, false),
        (size(true, 16, "Mon 06:03-21:00"), true),
        (size(true, 16, "Mon 06:00-21:00"), false),
        (size(false, 1, "Mon 22:00-23:00"), true),
        (size(false, 1, "Sat 22:00-23:00"), false),
    ];
    design.expectations = cases.iter().map(|(expectation, _)| expectation.clone().into()).collect();
    design.name = "[click](https://example.com) <b>".to_owned();
    let outcome = design.run().unwrap();
    let review = Assessment::of(&design, Ok(&outcome), at(NOW));
    assert_eq!(
        review.expectations.iter().map(Judgement::passed).collect::<Vec<_>>(),
        cases.map(|(_, passes)| passes)
    );
    let readers = crate::report::review::Readers {
        now: at(NOW),
        zones: Vec::new(),
        base: String::new(),
        environment: None,
    };
    let document = crate::report::review::ReviewDocument::of(&design, Ok(outcome.into()), &review, &readers);
    assert!(document.markdown().starts_with(r"## \[click\](https\://example.com) \<b\>"));
}

#[test]
fn a_warning_can_be_dismissed_and_an_error_cannot() {
    let mut design = design(Policy::Azure(crate::azure::fixtures::plan([4, 10, 2], &["cpu > 70 +1 c30"])));
    design.dismissed = findings(&design, false).iter().map(Finding::dismissal).collect();
    let review = Assessment::of(&design, Err("not run"), at(NOW));
    assert_eq!(
        (review.findings.iter().map(|finding| finding.code).collect::<Vec<_>>(), review.dismissed.len()),
        (vec!["capacity-order"], 1)
    );
}

#[test]
fn the_manual_lists_every_check_as_its_code_explains_it() {
    let mut page = "# Checks\n\nAn error is what the cloud would refuse, a warning is what will misbehave, and a note is advice.\n\
        One cause gives one finding, under the most specific code.\nA warning or note can be dismissed for a design, and a pipeline can `--allow` or `--deny` any code.\n\n\
        This page is generated from the explanations beside the checks: `UPDATE_DOCS=1 cargo test the_manual` rewrites it.\n"
        .to_owned();
    for (heading, codes) in catalogue() {
        page += &format!("\n## {heading}\n\n| Code | Severity | Meaning |\n|---|---|---|\n");
        page.extend(
            codes.iter().map(|code| {
                format!("| `{}` | {} | {} |\n", code.name, code.severity.words(), code.explanation)
            }),
        );
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/checks.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/checks.md is out of date");
}

#[test]
fn the_fixes_work_on_every_public_file() {
    let Some(folder) = crate::testing::shared("corpus") else { return };
    let files =
        ["azure", "alibaba"].into_iter().flat_map(|cloud| std::fs::read_dir(folder.join(cloud)).unwrap());
    let texts = files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    let opened: Vec<_> = texts
        .flat_map(|text| crate::testing::open(&[crate::source::File::pasted(&text)]).unwrap_or_default())
        .collect();
    assert!(opened.len() > 45);
    opened.iter().for_each(|opened| assert_fixes_work(&opened.document.design, false));
}
