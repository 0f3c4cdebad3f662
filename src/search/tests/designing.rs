use crate::assess::{Assessment, Caveat, Verdict};
use crate::design::examples::Blank;
use crate::design::{Design, Requirements};
use crate::finding::Severity;
use crate::search::{Answer, Effort, design};
use crate::testing::NOW;
use crate::time::{self, WEEK, at};
use crate::workload::{Event, Shape, Traffic};

/// A week in which one unit serves 100.
fn brief(scaled: Blank, shape: Shape, [low, peak]: [f64; 2]) -> Design {
    let mut brief = Design::brief(scaled, false, at(NOW));
    brief.use_shape(shape);
    brief.load.set_traffic(Traffic::given("requests a second", 100.0));
    (brief.load.base, brief.load.peak, brief.load.minutes) = (low / 100.0, peak / 100.0, WEEK);
    brief
}

fn answered(brief: &Design) -> (Answer, Design, Assessment) {
    let answer = design(brief, Effort::First, at(NOW), &mut |_| ()).unwrap();
    let made = answer.proposals[0].design(brief, at(NOW));
    let assessment = Assessment::of(&made, Ok(&made.run().unwrap()), at(NOW));
    (answer, made, assessment)
}

fn event(brief: &Design, days_ahead: u64, factor: f64) -> Event {
    Event { start: brief.load.start + chrono::Days::new(days_ahead), minutes: 1440, factor }
}

#[test]
fn even_the_first_answer_passes_without_a_warning_on_any_shape() {
    for scaled in [Blank::ServiceBus, Blank::AppService, Blank::Alibaba] {
        for shape in [Shape::BusinessWeek, Shape::NightlyBatch, Shape::Sawtooth, Shape::Spike] {
            let (answer, _, assessment) = answered(&brief(scaled, shape, [60.0, 500.0]));
            let counts = (assessment.count(Severity::Error), assessment.count(Severity::Warning));
            assert_eq!(
                (assessment.verdict, counts, answer.obstacle),
                (Verdict::Pass, (0, 0), None),
                "{scaled:?} {shape:?}"
            );
        }
    }
}

#[test]
fn steady_traffic_gets_a_fixed_size_that_bears_the_headroom() {
    let mut steady = brief(Blank::ScaleSet, Shape::Steady, [0.0, 450.0]);
    steady.load.noise = 0.0;
    // 4.5 × 1.25 is 5.6.
    assert_eq!(answered(&steady).1.policy().extent(), (6, 6));
}

#[test]
fn an_event_outside_the_run_is_tested_at_its_date_and_survives_the_nightly_tasks() {
    for scaled in [Blank::AppService, Blank::Alibaba] {
        let mut batch = brief(scaled, Shape::NightlyBatch, [100.0, 500.0]);
        batch.set_zone("Europe/Berlin");
        batch.load.events = vec![event(&batch, 40, 3.0)];
        let (_, made, assessment) = answered(&batch);
        assert_eq!(
            (assessment.verdict, assessment.expectations.len(), assessment.count(Severity::Warning)),
            (Verdict::Pass, 4, 0),
            "{scaled:?}"
        );
        let outcome = made.in_scenario(made.scenarios().last().unwrap()).run().unwrap();
        let day = batch.load.events[0].within(outcome.workload.span, &batch.load.clock()).unwrap();
        // 5 × 3 × 1.25 is 19, from the first minute to the last.
        assert!(outcome.trace.sizes[day.start] >= 19 && outcome.trace.sizes[day.end - 1] >= 19, "{scaled:?}");
        assert!(*outcome.trace.sizes.last().unwrap() < 12 || day.end + 600 > outcome.minutes());
    }
}

#[test]
fn a_brief_that_contradicts_itself_is_told_so_in_its_own_numbers() {
    let obstacle = |change: fn(&mut Requirements)| {
        let mut plan = brief(Blank::AppService, Shape::BusinessWeek, [100.0, 400.0]);
        let mut asked = plan.requirements();
        change(&mut asked);
        plan.set_requirements(asked);
        "S1 Windows".clone_into(&mut plan.sku);
        answered(&plan).0.obstacle.unwrap()
    };
    assert!(
        obstacle(|asked| asked.floor = 12)
            .starts_with("You ask for at least 12 instances, and it can have at most 10.")
    );
    // 4 instances at 0.10 for 730 hours.
    let over = obstacle(|asked| (asked.floor, asked.budget) = (4, Some(200.0)));
    assert!(
        over.starts_with("The floor of 4 instances alone costs $292 a month, and the budget is $200."),
        "{over}"
    );
    let upside_down = brief(Blank::ScaleSet, Shape::BusinessWeek, [900.0, 300.0]);
    assert!(
        design(&upside_down, Effort::First, at(NOW), &mut |_| ())
            .unwrap_err()
            .contains("peak of 300 is below the low of 900")
    );
}

#[test]
fn a_sample_is_answered_and_passes_nothing() {
    let (_, _, assessment) = answered(&Design::brief(Blank::ServiceBus, false, at(NOW)));
    assert_eq!(assessment.verdict, Verdict::Untested);
}

#[test]
fn a_design_becomes_the_brief_that_it_came_from_and_keeps_its_policy() {
    let mut first = brief(Blank::ScaleSet, Shape::BusinessWeek, [100.0, 900.0]);
    first.set_requirements(Requirements { overload: 5, headroom: 40.0, floor: 3, budget: None, wait: None });
    first.load.events =
        vec![Event { start: time::digits_of(at("2027-11-26T00:00Z")), ..event(&first, 0, 2.0) }];
    let made = answered(&first).1;
    let again = made.as_brief();
    assert_eq!((&again.expectations, again.scenarios()), (&first.expectations, first.scenarios()));
    assert_eq!(&again.alternatives[0].policy, made.policy());
}

#[test]
fn a_plan_of_unknown_size_stays_within_what_premium_allows_and_says_so() {
    // With the headroom the peak needs over 25 instances, so a reserve of a quarter would be past 30.
    let mut brief = brief(Blank::AppService, Shape::BusinessWeek, [400.0, 2000.0]);
    let is_assumed = |assessment: &Assessment| assessment.caveats.contains(&Caveat::AssumedCeiling(30));
    brief.sku.clear();
    let (_, made, assessment) = answered(&brief);
    assert!(made.policy().extent().1 <= 30 && is_assumed(&assessment), "{:?}", made.policy().extent());
    brief.sku = "P1v3".to_owned();
    assert!(!is_assumed(&answered(&brief).2));
}
