use proptest::prelude::*;

use super::*;
use crate::azure::Role;
use crate::azure::fixtures::*;
use crate::azure::formats::arm;
use crate::time::{DAY, Days, TimeOfDay, WEEK, Weekly, at};

fn base() -> Setting {
    plan([1, 3, 1], &[])
}

/// Each change of condition in UTC, from a Monday.
fn week(setting: &Setting, monday: &str) -> Vec<String> {
    let spans = setting.timetable(Span::lasting(at(monday), WEEK)).unwrap().spans;
    spans
        .iter()
        .map(|entry| format!("{} {}", Zone::utc().format(entry.when.start, "%a %H:%M"), entry.name))
        .collect()
}

fn reopened(setting: &Setting) -> Setting {
    crate::testing::setting_in(&arm::template(setting, arm::Extras::default()).unwrap().text)
}

#[test]
fn p3_to_p5_a_recurrence_lasts_until_the_next_starts() {
    let two =
        |first, second| base().with_window("A", [3; 3], first, "UTC").with_window("B", [1; 3], second, "UTC");
    assert_eq!(week(&two("Mon 04:00", "Sat 00:01"), START), ["Mon 00:00 B", "Mon 04:00 A", "Sat 00:01 B"]);
    assert_eq!(week(&two("Mon 00:00", "Sat 00:00"), START), ["Mon 00:00 A", "Sat 00:00 B"]);
    assert_eq!(week(&two("Mon 00:00", "Fri 22:00"), START), ["Mon 00:00 A", "Fri 22:00 B"]);
    let office = week(&two("Mon-Fri 09:00", "Mon-Fri 17:00"), START);
    assert_eq!(
        (office.len(), &office[..2], office[10].as_str()),
        (11, &["Mon 00:00 B".to_owned(), "Mon 09:00 A".to_owned()][..], "Fri 17:00 B")
    );
}

#[test]
fn p6_a_companion_ends_each_window() {
    for (when, expected) in [
        (
            "Sat,Sun 06:00-19:00",
            &["Sat 06:00 P", "Sat 19:00 Default", "Sun 06:00 P", "Sun 19:00 Default"][..],
        ),
        ("Wed,Fri 09:00-23:00", &["Wed 09:00 P", "Wed 23:00 Default", "Fri 09:00 P", "Fri 23:00 Default"]),
        ("Thu 06:00-22:50", &["Thu 06:00 P", "Thu 22:50 Default"]),
    ] {
        let setting = base().with_window("P", [5; 3], when, "UTC");
        assert_eq!(week(&setting, START)[1..], *expected);
        assert_eq!(setting.written_name(&setting.profiles[0]), r#"{"name":"Default","for":"P"}"#);
    }
}

#[test]
fn p7_a_fixed_date_holds_on_its_local_day() {
    let setting =
        base().with_dates("Event", [5; 3], ["2017-12-26 00:00", "2017-12-26 23:59"], "Pacific Standard Time");
    assert_eq!(week(&setting, "2017-12-25"), ["Mon 00:00 Default", "Tue 08:00 Event", "Wed 07:59 Default"]);
}

#[test]
fn an_overnight_window_ends_on_the_next_day_across_the_weeks_end() {
    let setting = base().with_window("Night", [5; 3], "Fri,Sun 22:00-06:00", "UTC");
    assert_eq!(
        week(&setting, START),
        ["Mon 00:00 Night", "Mon 06:00 Default", "Fri 22:00 Night", "Sat 06:00 Default", "Sun 22:00 Night"]
    );
    assert_eq!(reopened(&setting).profiles, setting.profiles);
}

#[test]
fn windows_that_touch_leave_no_gap_and_an_overlapped_one_resumes() {
    let setting = base().with_window("Day", [5; 3], "Mon 08:00-18:00", "UTC").with_window(
        "Lunch",
        [9; 3],
        "Mon 12:00-14:00",
        "UTC",
    );
    let setting = setting.with_window("Evening", [4; 3], "Mon 18:00-20:00", "UTC");
    let expected =
        ["Mon 08:00 Day", "Mon 12:00 Lunch", "Mon 14:00 Day", "Mon 18:00 Evening", "Mon 20:00 Default"];
    assert_eq!(week(&setting, START)[1..], expected);
    assert_eq!(week(&reopened(&setting), START)[1..], expected);
}

#[test]
fn an_edit_to_the_default_reaches_every_copy_and_removal_restores_it() {
    let mut setting = base().with_window("A", [5; 3], "Mon 08:00-09:00", "UTC").with_window(
        "B",
        [5; 3],
        "Tue 08:00-09:00",
        "UTC",
    );
    setting.edit(1, |default| default.maximum = 7);
    assert_eq!(
        setting.profiles.iter().filter(|profile| profile.is_companion() && profile.maximum == 7).count(),
        2
    );
    while let Some(id) =
        setting.profiles.iter().find(|profile| profile.maximum == 5).map(|profile| profile.id)
    {
        setting.remove_condition(id);
    }
    assert!(matches!(
        &setting.profiles[..],
        [Profile { maximum: 7, schedule: Schedule::None, role: Role::Condition, .. }]
    ));
}

#[test]
fn job_3_office_hours_follow_summer_time_and_a_sale_overrides_them() {
    let zone = "W. Europe Standard Time";
    let setting = plan([2, 8, 2], &[]).with_window("Office", [6, 20, 6], "Mon-Fri 07:30-19:00", zone);
    let setting =
        reopened(&setting.with_dates("Sale", [15, 30, 15], ["2027-11-26 00:00", "2027-11-29 23:59"], zone));
    assert_eq!(week(&setting, "2027-03-22")[9], "Fri 06:30 Office");
    assert_eq!(week(&setting, "2027-03-29")[1], "Mon 05:30 Office");
    assert_eq!(week(&setting, "2027-11-22")[8..], ["Thu 18:00 Default", "Thu 23:00 Sale"]);
    assert_eq!(
        week(&setting, "2027-11-29")[..3],
        ["Mon 00:00 Sale", "Mon 22:59 Default", "Tue 06:30 Office"]
    );
    assert_eq!(setting.conditions()[1].recurrence().unwrap().window, weekly("Mon-Fri 07:30-19:00"));
}

/// Searches back, minute by minute, for the latest wall-clock match.
fn latest<T>(now: Minute, found_at: impl Fn(Minute) -> Option<T>) -> Option<T> {
    (0..=WEEK).find_map(|ago| found_at(now - ago))
}

const ZONES: [(&str, i64); 3] = [("UTC", 0), ("India Standard Time", 330), ("Eastern Standard Time", -300)];

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn exported_profiles_resolve_to_the_windows_that_were_asked_for(
        windows in prop::collection::vec((prop::collection::vec(0..7i64, 1..5), 0..48i64, 1..48i64, 0..3usize), 1..5),
    ) {
        let asked: Vec<(Weekly, i64)> = windows.iter().map(|(days, start, length, zone)| {
            let window = Weekly { days: days.iter().copied().collect(), start: TimeOfDay::from_minutes(start * 30), length: Some(*length as u16 * 30) };
            (window, ZONES[*zone].1)
        }).collect();
        let mut setting = base();
        for (index, (window, _)) in asked.iter().enumerate() {
            let id = setting.add_window(&format!("W{index}"), *window, ZONES[windows[index].3].0);
            setting.edit(id, |profile| profile.maximum = 10 + index as i64);
        }
        let starts = |window: Weekly, offset: i64, at: Minute| window.days.has(Days::day_at(at + offset)) && (at + offset) % DAY == window.start.minutes();
        let range = Span::lasting(at("2027-01-11"), WEEK);
        let tie = (range.start..range.end).step_by(30).any(|at| asked.iter().filter(|(window, offset)| starts(*window, *offset, at)).count() > 1);
        prop_assume!(!tie);
        let exported = reopened(&setting);
        let grid = setting.timetable(range).unwrap().spans;
        let reported = first_mismatch(&setting, range).is_some();
        let mut as_asked = true;
        for now in (range.start..range.end).step_by(30) {
            let azure = latest(now, |at| exported.profiles.iter().find(|profile| profile.recurrence().is_some_and(|recurrence| {
                starts(recurrence.window, ZONES.iter().find(|(name, _)| *name == recurrence.zone).unwrap().1, at)
            }))).unwrap();
            let shown = grid.iter().find(|entry| entry.when.contains(now)).unwrap();
            prop_assert_eq!(&azure.name, &shown.name);
            let open = |at| asked.iter().position(|(window, offset)| starts(*window, *offset, at) && now < at + i64::from(window.length.unwrap()));
            as_asked &= azure.maximum == latest(now, open).map_or(3, |index| 10 + index as i64);
        }
        // Only a zone whose clocks move can make the week inexpressible, and then it must be reported.
        prop_assert_eq!(as_asked, !reported);
        prop_assert!(as_asked || windows.iter().any(|window| window.3 == 2));
    }
}
