use super::*;
use crate::assess::incidents::incidents;
use crate::azure::{Scaling, Value as Set};
use crate::finding::TOP;
use crate::sim::Cause;

/// Out by 1 above 60% over 5 min with a cooldown of 20, a lag of 2 and a delay of 3. The need is `high` on Monday
/// from 09:00 to 12:00, and otherwise 1.
fn jumping_to(high: f64) -> Design {
    let mut design = azure();
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    design
        .apply(
            [Set::Amount(1), Set::Cooldown(1200)].map(|value| profile.setting_rule(&profile.rules[0], value)),
            at(NOW),
        )
        .unwrap();
    design
        .load
        .use_week((0..168).map(|hour| if (9..12).contains(&hour) { high } else { 1.0 }).collect(), 1.0);
    design.settle();
    design
}

#[test]
fn the_minutes_of_an_incident_are_divided_among_its_causes() {
    // CPU goes from 50 to 100, so the average passes 60 with two new samples: 4 min with the lag. Each further
    // instance takes 17 min of waiting and 3 of resizing.
    for (high, causes) in [
        (2.5, vec![(Cause::Noticing, 4), (Cause::Resizing, 3)]),
        (3.5, vec![(Cause::Cooldown, 17), (Cause::Resizing, 6), (Cause::Noticing, 4)]),
        (6.5, vec![(Cause::Step, 51), (Cause::Cooldown, 17), (Cause::Resizing, 15), (Cause::Noticing, 4)]),
    ] {
        let design = jumping_to(high);
        let [incident] = &incidents(&design, &design.run().unwrap())[..] else { panic!("{high}") };
        assert_eq!((incident.minutes.start, &incident.causes), (540, &causes));
        assert_eq!(incident.message.contains("It grew by 1 every 20 min."), high > 6.0);
    }
}

#[test]
fn a_maximum_is_blamed_and_raising_it_is_proved_by_a_run() {
    let mut design = jumping_to(3.5);
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    design.apply([profile.setting(Set::Maximum(3))], at(NOW)).unwrap();
    let outcome = design.run().unwrap();
    let incident = &incidents(&design, &outcome)[0];
    // Three are too few in every one of its minutes, however fast they come.
    assert_eq!(incident.causes[0], (Cause::Maximum, 180));
    let remedy = &crate::search::remedies(&design, &outcome, &incident.minutes, at(NOW))[0];
    // With room for a fourth instance, it lasts 27 of its 180 minutes.
    assert_eq!((remedy.label.as_str(), remedy.minutes_saved), ("Default: maximum 4 instead of 3", 153));
}

#[test]
fn a_fixed_size_is_the_cause_and_a_size_that_serves_is_offered() {
    for scaling in [Scaling::Manual, Scaling::Off] {
        let mut design = jumping_to(3.5);
        design.apply([crate::azure::Edit::Set(TOP, Set::Scaling(scaling))], at(NOW)).unwrap();
        let outcome = design.run().unwrap();
        let incident = &incidents(&design, &outcome)[0];
        assert_eq!(incident.causes, [(Cause::FixedSize, 180)]);
        let remedy = &crate::search::remedies(&design, &outcome, &incident.minutes, at(NOW))[0];
        assert_eq!((remedy.label.as_str(), remedy.minutes_saved), ("Set the size to 4 by hand", 180));
    }
}

#[test]
fn a_suspect_whose_removal_changes_nothing_is_cleared() {
    // The need of 30 is above the maximum of 10 from the first minute, so no faster climb would serve any of it.
    let design = jumping_to(30.0);
    let mut fast = design.clone();
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    fast.apply([profile.setting_rule(&profile.rules[0], Set::Amount(4))], at(NOW)).unwrap();
    assert_eq!(incidents(&fast, &fast.run().unwrap())[0].causes, [(Cause::Maximum, 180)]);
}

#[test]
fn at_the_top_of_the_ladder_only_partitions_help() {
    let mut design = Example::Recommended.design(at(NOW));
    (design.load.shape, design.load.peak) = (crate::workload::Shape::Steady, 20.0);
    let incident = &incidents(&design, &design.run().unwrap())[0];
    assert!(
        incident.is_beyond_ceiling && incident.message.contains("only more partitions help"),
        "{}",
        incident.message
    );
}
