use super::*;
use crate::design::examples::Example;
use crate::load::Shape;
use crate::testing::NOW;
use crate::time::at;

fn request(runs: usize, goal: Option<usize>) -> Request {
    Request { goal, runs, now: at(NOW) }
}

#[test]
fn on_a_small_space_the_search_comes_within_2_percent_of_the_exhaustive_best() {
    for (example, fields) in
        [(Example::ArticleCpu, ["threshold", "minimum"]), (Example::Steps, ["threshold", "cooldown"])]
    {
        let mut design = example.design(at(NOW));
        design.load.minutes = 3 * DAY;
        let few = design
            .policy()
            .knobs()
            .into_iter()
            .filter(|knob| fields.contains(&knob.place.field.as_str()))
            .collect();
        let search = Search::new(&design, few, at(NOW)).unwrap();
        let every = search.knobs.iter().fold(vec![Vec::new()], |all: Vec<Choices>, knob| {
            all.iter()
                .flat_map(|start| {
                    (0..knob.options.len()).map(move |option| [start.clone(), vec![option]].concat())
                })
                .collect()
        });
        let report = search.run(request(every.len() / 4, None), &mut |_| ()).unwrap();
        let within_goal =
            every.into_iter().filter_map(|it| search.try_out(it, &[])).filter(|it| it.whole.1 <= report.goal);
        let best = within_goal.map(|it| it.whole.0).fold(f64::INFINITY, f64::min);
        let found = report.front[report.recommended].whole.unit_hours;
        assert!(
            found <= best * 1.02 && best < report.current.whole.unit_hours,
            "{example:?}: {found} against {best}"
        );
    }
}

#[test]
fn results_repeat_respect_locks_and_bring_no_new_warning() {
    for example in [Example::Recommended, Example::Tracking, Example::Campaign] {
        let mut design = example.design(at(NOW));
        design.locks = design
            .policy()
            .knobs()
            .into_iter()
            .map(|knob| knob.place)
            .filter(|place| place.field.as_str() == "maximum")
            .collect();
        let report = tune(&design, request(150, None), &mut |_| ()).unwrap();
        assert_eq!(report, tune(&design, request(150, None), &mut |_| ()).unwrap());
        let best = report.front[report.recommended].whole;
        assert!(
            best.cost < report.current.whole.cost
                && best.overloaded_minutes <= report.current.whole.overloaded_minutes,
            "{example:?}"
        );
        for point in report.front {
            let offered = design.edited(&point.edits, at(NOW)).unwrap();
            assert_eq!(offered.policy().extent().1, design.policy().extent().1);
            assert_eq!(faults(&offered, &offered.run().unwrap(), at(NOW)), []);
        }
    }
}

#[test]
fn an_impossible_goal_and_a_plain_replay_are_explained() {
    let mut design = Example::Recommended.design(at(NOW));
    (design.load.shape, design.load.peak, design.load.noise) = (Shape::Steady, 16.5, 0.0);
    let obstacle = tune(&design, request(20, Some(0)), &mut |_| ()).unwrap().obstacle.unwrap();
    assert!(obstacle.ends_with("The peak needs 17 units, and the maximum cannot go above 16."), "{obstacle}");
    design.load.replay();
    assert!(tune(&design, request(20, None), &mut |_| ()).unwrap_err().contains("plain replay"));
}
