use crate::azure::{self, Value};
use crate::design::examples::Example;
use crate::design::{Design, Expectation, Promise};
use crate::finding::Severity;
use crate::search::{Pick, Point, Report, Request, tune};
use crate::testing::NOW;
use crate::time::{Days, TimeOfDay, Weekly, at};
use crate::workload::{Event, Shape};

fn tuned(design: &Design, request: Request) -> Result<Report, String> {
    tune(design, request, &mut |_| ())
}

fn request() -> Request {
    Request { work: 8_000_000, ..Request::usual(at(NOW)) }
}

/// A week in which every day needs the same, so that the unseen days are like the others.
fn on_days_alike(example: Example, need: fn(usize) -> f64) -> Design {
    let mut design = example.design(at(NOW));
    design.load.use_week((0..168).map(|hour| need(hour % 24)).collect(), 1.0);
    design.settle();
    design
}

/// From 1 unit at midnight up to 4.6 at noon.
fn hill(hour: usize) -> f64 {
    1.0 + 0.3 * hour.min(24 - hour) as f64
}

fn cliff(hour: usize) -> f64 {
    if (9..12).contains(&hour) { 5.5 } else { 0.8 }
}

fn applied(design: &Design, point: &Point) -> Design {
    design.edited(&point.edits, at(NOW)).unwrap()
}

/// Run afresh: the unit-hours, and the overloaded minutes on the load and in each scenario.
fn results(design: &Design) -> (f64, Vec<usize>) {
    let whole = design.run().unwrap().summary;
    let all =
        [whole.clone()].into_iter().chain(assessed(design).scenarios.into_iter().map(|tried| tried.summary));
    (whole.unit_hours, all.map(|summary| summary.overloaded_minutes.unwrap()).collect())
}

fn assessed(design: &Design) -> crate::assess::Assessment {
    crate::assess::Assessment::of(design, Ok(&design.run().unwrap()), at(NOW))
}

fn is_as_safe(own: &[usize], now: &[usize]) -> bool {
    own.iter().zip(now).all(|(own, now)| own <= now)
}

#[test]
fn each_pick_is_what_its_name_says() {
    for example in [Example::ScaleSet, Example::Tracking, Example::Steps] {
        let design = on_days_alike(example, hill);
        let report = tuned(&design, request()).unwrap();
        let (cost, overloads) = results(&design);
        let [safer, balanced, cheapest] =
            [Pick::Safer, Pick::Balanced, Pick::Cheapest].map(|pick| applied(&design, report.pick(pick)));
        let total = |design: &Design| results(design).1.iter().sum::<usize>();
        assert!(
            results(&balanced).0 < cost * 0.99 && is_as_safe(&results(&balanced).1, &overloads),
            "{example:?}"
        );
        assert!(results(&safer).0 <= cost && total(&safer) <= total(&balanced), "{example:?}");
        assert!(
            results(&cheapest).0 <= results(&balanced).0 && results(&cheapest).1[0] <= overloads[0],
            "{example:?}"
        );
        for kept in [&safer, &balanced] {
            let (own, now) = (kept.policy().extent(), design.policy().extent());
            assert!(own.0 >= now.0 && own.1 >= now.1, "{example:?}");
            let review = assessed(kept);
            assert_eq!(review.count(Severity::Error) + review.count(Severity::Warning), 0, "{example:?}");
        }
        assert!(
            report
                .picks
                .iter()
                .flat_map(|pick| &pick.changes)
                .all(|change| !change.effect.words(design.tariff()).is_empty())
        );
    }
}

#[test]
fn on_a_small_space_balanced_is_within_2_percent_of_the_exhaustive_best() {
    let mut design = on_days_alike(Example::ScaleSet, hill);
    let (free, locked): (Vec<_>, Vec<_>) =
        design.policy().knobs().into_iter().partition(|knob| knob.place.field.as_str() == "threshold");
    design.locks = locked.into_iter().map(|knob| knob.place).collect();
    let now = results(&design).1;
    let mut best = f64::INFINITY;
    for (out, into) in
        free[0].options.iter().flat_map(|out| free[1].options.iter().map(move |into| (*out, *into)))
    {
        let other = design.edited(&[(free[0].edits)(out), (free[1].edits)(into)].concat(), at(NOW)).unwrap();
        let (cost, overloads) = results(&other);
        let review = assessed(&other);
        if is_as_safe(&overloads, &now) && review.count(Severity::Warning) == 0 {
            best = best.min(cost);
        }
    }
    let report = tuned(&design, request()).unwrap();
    let found = report.pick(Pick::Balanced).whole.unit_hours;
    assert!(found <= best * 1.02 && best < report.current.whole.unit_hours, "{found} against {best}");
    assert!(report.picks.iter().all(|pick| design.locks_broken_by(&applied(&design, pick)).is_empty()));
}

#[test]
fn only_cheapest_breaks_an_expectation_and_it_says_so() {
    // Wednesday is an unseen day.
    for days in [Days::EVERY, Days::only(2)] {
        let mut design = on_days_alike(Example::ScaleSet, hill);
        let window = Weekly::between(days, TimeOfDay::new(12, 30), TimeOfDay::new(13, 0));
        design.expectations =
            vec![Expectation::from(Promise::Size { at_least: true, units: 8, window, zone: "UTC".into() })];
        let passes = |design: &Design| assessed(design).expectations[0].passed();
        assert!(passes(&design));
        let report = tuned(&design, request()).unwrap();
        let kept: Vec<bool> = report.picks.iter().map(|pick| passes(&applied(&design, pick))).collect();
        assert_eq!(kept, [true, true, false]);
        assert!(
            report.pick(Pick::Cheapest).risks[0].words(design.tariff()).starts_with("Breaks an expectation.")
        );
    }
}

fn offers(report: &Report, what: &str) -> Option<Point> {
    let mut all = report.picks.iter().chain(&report.proposals);
    all.find(|point| point.changes.iter().any(|change| change.what.contains(what))).cloned()
}

#[test]
fn a_daily_cliff_gets_a_schedule_ahead_of_it_on_both_clouds() {
    for example in [Example::ScaleSet, Example::Tracking] {
        let design = on_days_alike(example, cliff);
        let report = tuned(&design, request()).unwrap();
        let scheduled = applied(&design, &offers(&report, "scheduled minimum").unwrap());
        // Tuesday, a minute before nine.
        assert!(scheduled.run().unwrap().trace.sizes[33 * 60 - 1] > 2, "{example:?}");
        assert!(results(&scheduled).1[0] * 2 < results(&design).1[0], "{example:?}");
    }
}

#[test]
fn a_missing_scale_in_rule_and_a_limit_that_overloads_are_proposed() {
    let mut design = on_days_alike(Example::ScaleSet, hill);
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    let only_grows =
        design.edited(&[azure::Edit::Remove((profile.id, profile.rules[1].id)).into()], at(NOW)).unwrap();
    let report = tuned(&only_grows, request()).unwrap();
    assert!(report.pick(Pick::Cheapest).changes.iter().any(|change| change.what == "A way to scale in"));

    design.apply([profile.setting(Value::Maximum(4))], at(NOW)).unwrap();
    let raised = applied(&design, &offers(&tuned(&design, request()).unwrap(), "maximum").unwrap());
    assert!(raised.policy().extent().1 >= 5);
}

#[test]
fn if_nothing_cheaper_is_as_safe_balanced_says_so() {
    let mut design = Example::ScaleSet.design(at(NOW));
    // It never leaves its minimum of 2.
    (design.load.shape, design.load.peak, design.load.noise) = (Shape::Steady, 0.3, 0.0);
    design.load.minutes = 48 * 60;
    let report = tuned(&design, request()).unwrap();
    assert!(
        report.pick(Pick::Balanced).edits.is_empty()
            && report.pick(Pick::Balanced).merit.starts_with("Nothing cheaper is as safe")
    );
    assert!(report.pick(Pick::Cheapest).whole.hours_at_size[&1] > 47.0);
    let allowed = tuned(&design, Request { may_lower: true, ..request() }).unwrap();
    assert!(allowed.pick(Pick::Balanced).whole.unit_hours < 96.0);
}

#[test]
fn an_impossible_goal_and_a_plain_replay_are_explained() {
    let mut design = Example::Recommended.design(at(NOW));
    (design.load.shape, design.load.peak, design.load.noise) = (Shape::Steady, 16.5, 0.0);
    let few = Request { work: 500_000, goal: Some(0), ..request() };
    let obstacle = tuned(&design, few).unwrap().pick(Pick::Balanced).obstacle.clone().unwrap();
    assert!(obstacle.ends_with("The peak needs 17 units, and the maximum cannot go above 16."), "{obstacle}");
    design.load.replay();
    assert!(tuned(&design, few).unwrap_err().contains("plain replay"));
}

/// Every figure that is shown of a policy, from runs of its own: overloads, and then waits.
fn figures(design: &Design) -> Vec<f64> {
    let assessment = assessed(design);
    let all: Vec<_> =
        assessment.summary.iter().chain(assessment.scenarios.iter().map(|tried| &tried.summary)).collect();
    let overloads = all.iter().map(|summary| summary.overloaded_minutes.unwrap() as f64);
    overloads.chain(all.iter().filter_map(|summary| summary.longest_wait_minutes)).collect()
}

#[test]
fn on_any_load_each_pick_keeps_its_definition_on_every_figure() {
    let examples = [
        Example::ScaleSet,
        Example::Recommended,
        Example::Steps,
        Example::Queue,
        Example::Tracking,
        Example::ArticleCpu,
    ];
    let shapes = [Shape::BusinessWeek, Shape::Sawtooth, Shape::NightlyBatch, Shape::Spike];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut design = examples[seed as usize % examples.len()].design(at(NOW));
        design.expectations.clear();
        design.use_shape(shapes[random.usize(..shapes.len())]);
        let load = &mut design.load;
        (load.seed, load.noise, load.minutes) =
            (random.u32(..), random.f64() * 15.0, random.i64(2..6) * 1440);
        load.peak *= 0.6 + random.f64();
        let report = tuned(&design, Request { work: 1_500_000, ..request() }).unwrap();
        let [safer, balanced, cheapest] =
            [Pick::Safer, Pick::Balanced, Pick::Cheapest].map(|pick| applied(&design, report.pick(pick)));
        let is_as_safe = |one: &Design, other: &Design| {
            figures(one).iter().zip(figures(other)).all(|(own, its)| *own <= its)
        };
        let month = |design: &Design| design.run().unwrap().summary.monthly_unit_hours;
        assert!(is_as_safe(&balanced, &design) && month(&balanced) <= month(&design), "{seed}");
        assert!(
            report.pick(Pick::Balanced).unseen.overloaded_minutes <= report.current.unseen.overloaded_minutes,
            "{seed}"
        );
        assert!(
            is_as_safe(&safer, &balanced) && is_as_safe(&safer, &cheapest) && month(&safer) <= month(&design),
            "{seed}"
        );
        assert!(
            figures(&cheapest)[0] <= figures(&design)[0] && month(&cheapest) <= month(&balanced),
            "{seed}"
        );
    }
}

#[test]
fn a_nightly_batch_with_a_sale_gets_a_floor_and_a_date_within_the_ceiling() {
    let mut design = Example::AppService.design(at(NOW));
    design.use_shape(Shape::NightlyBatch);
    (design.load.base, design.load.peak) = (1.0, 6.0);
    design.load.events =
        vec![Event { start: design.load.start + chrono::Days::new(4), minutes: 1440, factor: 3.0 }];
    design.expectations = vec![Promise::Overload { most_minutes: 0 }.into()];
    let report = tuned(&design, request()).unwrap();
    let balanced = applied(&design, report.pick(Pick::Balanced));
    assert!(assessed(&balanced).expectations[0].passed() && balanced.policy().extent().1 <= 30);
    assert!(offers(&report, "each event").is_some());
    // On an ordinary night, such as Tuesday's, it holds far less than the 18 of the sale.
    assert!(balanced.run().unwrap().trace.sizes[26 * 60] < 14);
}
