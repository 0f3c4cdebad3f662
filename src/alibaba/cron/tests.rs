use proptest::prelude::*;

use super::*;
use crate::time::{Zone, at};

fn effective(text: &str, from: &str, days: i64) -> Vec<String> {
    let spans = Cron::effective(text).unwrap().spans(Span::lasting(at(from), days * DAY));
    spans
        .iter()
        .map(|span| format!("{}-{}", Zone::utc().format(span.start, "%d %H:%M"), Zone::utc().clock(span.end)))
        .collect()
}

fn firings(text: &str, days: i64) -> Vec<String> {
    let spans = Cron::task(text).unwrap().spans(Span::lasting(at("2027-01-01"), days * DAY));
    spans
        .iter()
        .flat_map(|span| span.start..span.end)
        .map(|at| Zone::utc().format(at, "%m-%d %H:%M"))
        .collect()
}

#[test]
fn the_documented_effective_periods() {
    for (text, from, days, expected) in [
        ("* * * * * ?", "2027-01-04", 1, &["04 00:00-00:00"][..]),
        ("* * 17-18 * * ?", "2027-01-04", 1, &["04 09:00-11:00"]),
        ("TZ=+00 * * 1-2 * * ?", "2027-01-04", 1, &["04 01:00-03:00"]),
        ("* * * * *", "2027-01-04", 1, &["04 00:00-00:00"]),
        ("* * 17-18 * *", "2027-01-04", 1, &["04 17:00-19:00"]),
        ("* 0-30 1-2 * *", "2027-01-04", 1, &["04 01:00-01:31", "04 02:00-02:31"]),
        ("* * 0,2 * *", "2027-01-04", 1, &["04 00:00-01:00", "04 02:00-03:00"]),
        ("* * 1 1/2 *", "2027-01-01", 5, &["01 01:00-02:00", "03 01:00-02:00", "05 01:00-02:00"]),
        ("* * 1 L *", "2027-02-01", 28, &["28 01:00-02:00"]),
        ("* * 1 5W *", "2026-10-01", 30, &["05 01:00-02:00"]),
        ("* * 1 5W *", "2026-12-01", 30, &["04 01:00-02:00"]),
        ("* * 1 5W *", "2026-07-01", 30, &["06 01:00-02:00"]),
        ("* * 1 1W *", "2027-04-25", 10, &["03 01:00-02:00"]),
        ("* * 1-10 * *", "2027-01-04", 1, &["04 01:00-11:00"]),
        ("* * 1-10 * * ?", "2027-01-04 08:00", 1, &["04 17:00-03:00"]),
    ] {
        assert_eq!(effective(text, from, days), expected, "{text}");
    }
}

#[test]
fn the_documented_task_schedules() {
    for (text, days, expected) in [
        ("15 10 ? * *", 2, &["01-01 10:15", "01-02 10:15"][..]),
        ("0 12 * * ?", 1, &["01-01 12:00"]),
        ("0 10,14,16 * * ?", 1, &["01-01 10:00", "01-01 14:00", "01-01 16:00"]),
        ("15 10 15 * ?", 31, &["01-15 10:15"]),
        ("15 10 L * ?", 31, &["01-31 10:15"]),
        ("15 10 LW * ?", 31, &["01-29 10:15"]),
        ("15 10 ? * 6L", 31, &["01-30 10:15"]),
        ("15 10 ? * 6#3", 31, &["01-16 10:15"]),
        ("15 10 ? * 4#2", 31, &["01-14 10:15"]),
        ("0 0 ? * L", 7, &["01-03 00:00"]),
        ("3/20 0 1 * ?", 1, &["01-01 00:03", "01-01 00:23", "01-01 00:43"]),
    ] {
        assert_eq!(firings(text, days), expected, "{text}");
    }
}

#[test]
fn the_articles_hours_last_until_19_in_beijing() {
    let cron = Cron::effective("* * 1-10 * *").unwrap();
    assert_eq!(cron.sentence(), "From 01:00 until 11:00 every day, UTC.");
    assert_eq!(cron.as_weekly().unwrap()[0].shifted(8 * HOUR).to_string(), "daily 09:00–19:00");
    assert_eq!(
        Cron::task("15 10 ? * 6L").unwrap().sentence(),
        "At 10:15 on the last Saturday of the month, UTC."
    );
}

#[test]
fn an_error_points_at_its_field() {
    for (result, text, field, why) in [
        (Cron::effective as fn(&str) -> _, "* * 9-24 * *", "9-24", "hour field"),
        (Cron::effective, "TZ=+08 * * 22-2 * * ?", "22-2", "Write 22-23,0-2"),
        (Cron::effective, "* * 9 * * 1-5", "1-5", "no documented weekday"),
        (Cron::effective, "TZ=Asia * * 9 * * ?", "TZ=Asia", "offset"),
        (Cron::task, "0 9 1 * 2", "2", "must be ?"),
        (Cron::task, "0/0 9 ? * *", "0/0", "from 1 to 59"),
        (Cron::task, "0 9", "0 9", "2 fields"),
    ] {
        let error = result(text).unwrap_err();
        assert!(&text[error.range.clone()] == field && error.message.contains(why), "{text}: {error:?}");
    }
}

fn field(low: u32, high: u32) -> impl Strategy<Value = String> {
    prop_oneof![
        Just("*".to_owned()),
        (low..=high, low..=high).prop_map(|(a, b)| format!("{a},{b}")),
        (low..=high, low..=high).prop_map(|(a, b)| format!("{}-{}", a.min(b), a.max(b))),
        (low..=high, 1..=high / 2).prop_map(move |(first, step)| format!("{first}-{high}/{step}")),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn both_dialects_agree_with_croner(
        minute in field(0, 59), hour in field(0, 23), month in field(1, 12), first_day in 20_800..22_000i64,
        (day, weekday) in prop_oneof![
            prop_oneof![field(1, 31), Just("L".to_owned()), (1..=28).prop_map(|day| format!("{day}W"))].prop_map(|day| (day, "?".to_owned())),
            prop_oneof![field(1, 7), (1..=7, 1..=5).prop_map(|(day, nth)| format!("{day}#{nth}")), (1..=7).prop_map(|day| format!("{day}L"))]
                .prop_map(|weekday| ("?".to_owned(), weekday)),
        ],
    ) {
        let text = format!("{minute} {hour} {day} {month} {weekday}");
        let oracle: croner::Cron = text.replace('?', "*").parse().unwrap();
        let range = Span::lasting(first_day * DAY, 40 * DAY);
        let minutes = |cron: Cron| cron.spans(range).into_iter().flat_map(|span| span.start..span.end).filter(|at| at % 7 == 0).collect::<Vec<_>>();
        let expected: Vec<Minute> = (range.start..range.end).filter(|at| at % 7 == 0 && oracle.is_time_matching(&time::digits_of(*at).and_utc()).unwrap()).collect();
        prop_assert_eq!(&minutes(Cron::task(&text).unwrap()), &expected, "{}", text);
        if weekday == "?" {
            prop_assert_eq!(minutes(Cron::effective(&format!("TZ=+00 * {text}")).unwrap()), expected);
        }
    }

    #[test]
    fn no_text_panics_either_dialect(text in "(TZ=[-+0-9é]{0,3} )?([*?LW#/,é0-9-]{1,4} ){4,6}") {
        for result in [Cron::effective(&text), Cron::task(&text)] {
            match result {
                Ok(cron) => prop_assert!(cron.sentence().ends_with('.') && cron.upcoming(0, 2).len() <= 2),
                Err(error) => prop_assert!(text.get(error.range).is_some()),
            }
        }
    }
}
