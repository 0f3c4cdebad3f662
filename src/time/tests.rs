use proptest::prelude::*;

use super::*;

fn instant(zone: &str, wall: &str) -> String {
    rfc3339(Zone::find(zone).unwrap().instant(at(wall)))
}

#[test]
fn a_skipped_time_takes_effect_when_the_gap_ends() {
    assert_eq!(instant("Europe/Berlin", "2027-03-28 02:30"), "2027-03-28T01:00:00Z");
    assert_eq!(instant("Australia/Sydney", "2027-10-03 02:30"), "2027-10-02T16:00:00Z");
    assert_eq!(instant("Australia/Lord_Howe", "2027-10-03 02:00"), "2027-10-02T15:30:00Z");
}

#[test]
fn a_repeated_time_takes_effect_the_first_time() {
    assert_eq!(instant("Europe/Berlin", "2027-10-31 02:30"), "2027-10-31T00:30:00Z");
    assert_eq!(instant("AUS Eastern Standard Time", "2027-04-04 02:30"), "2027-04-03T15:30:00Z");
}

#[test]
fn casablanca_keeps_utc_in_2027() {
    // The 2025 rules have it an hour ahead in July.
    assert_eq!(instant("Morocco Standard Time", "2027-07-01 09:00"), "2027-07-01T09:00:00Z");
}

#[test]
fn offsets_need_not_be_whole_hours() {
    assert_eq!(instant("India Standard Time", "2027-01-04 09:00"), "2027-01-04T03:30:00Z");
    assert_eq!(instant("nepal standard time", "2027-01-04 09:00"), "2027-01-04T03:15:00Z");
    assert_eq!(instant("UTC-02", "2027-01-04 09:00"), "2027-01-04T11:00:00Z");
}

#[test]
fn every_published_windows_name_opens() {
    let Some(table) = crate::testing::shared_text("reference/schemas/windows-timezones.tsv") else { return };
    for line in table.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let zone = Zone::find(cells[0]).unwrap_or_else(|| panic!("{line}"));
        let id = Zone::windows_id(cells[0]).unwrap();
        if cells[1] == "1" {
            assert_eq!(id, cells[0]);
            assert!(Zone::is_documented(id));
        }
        if let Some(published) = cells.get(3).and_then(|name| Zone::find(name)) {
            let year = Span::lasting(at("2027-01-01"), YEAR);
            assert_eq!(zone.offset_at(year.start), published.offset_at(year.start), "{line}");
            assert_eq!(zone.changes(year), published.changes(year), "{line}");
        }
    }
}

#[test]
fn any_city_gets_a_windows_id_with_the_same_clock() {
    for (name, id) in [
        ("Europe/Amsterdam", "W. Europe Standard Time"),
        ("America/Toronto", "Eastern Standard Time"),
        ("Asia/Hong_Kong", "China Standard Time"),
        ("Coordinated Universal Time", "UTC"),
        ("GMT", "UTC"),
        ("Russia TZ 2 Standard Time", "Russian Standard Time"),
    ] {
        assert_eq!(Zone::windows_id(name), Some(id), "{name}");
    }
    assert_eq!(Zone::windows_id("Middle Earth"), None);
}

#[test]
fn zones_are_found_by_city_offset_and_either_name() {
    let first = |query| zone_search::search(query, at("2027-01-04"), 5)[0].name.clone();
    assert_eq!(first("beijing"), "Asia/Shanghai");
    assert_eq!(first("new york"), "America/New_York");
    assert_eq!(first("+5:45"), "Asia/Kathmandu");
    assert_eq!(first("Europe/Lisb"), "Europe/Lisbon");
    assert_eq!(first("turkey standard"), "Europe/Istanbul");
    assert_eq!(first("utc"), "UTC");
}

#[test]
fn a_change_of_day_is_carried_into_the_weekdays() {
    let shanghai = Weekly::starting(Days::WEEKDAYS, TimeOfDay::new(7, 30));
    assert_eq!(shanghai.shifted(-8 * HOUR).to_string(), "Sun–Thu 23:30");
}

#[test]
fn a_zone_is_taken_only_when_the_text_names_one() {
    let meant = |query| zone_search::meant(query, at("2027-01-01"));
    for (query, zone) in [
        ("İstanbul", "Europe/Istanbul"),
        ("utc", "UTC"),
        ("India", "Asia/Kolkata"),
        ("Eastern", "America/New_York"),
        ("CET", "Europe/Berlin"),
        ("Sa\u{303}o Paulo", "America/Sao_Paulo"),
        ("Beijing", "Asia/Shanghai"),
    ] {
        assert_eq!(meant(query).as_deref(), Some(zone), "{query}");
    }
    for query in ["", "CST", "IST", "Europe", "Atlantis", "UTC+2"] {
        assert_eq!(meant(query), None, "{query}");
    }
}

#[test]
fn a_sweep_over_the_week_runs_overnight_when_it_ends_earlier_in_the_day() {
    for (one, other, expected) in [
        ((0, 9), (4, 18), "Mon–Fri 09:00–18:00"),
        ((2, 18), (2, 9), "Wed 09:00–18:00"),
        ((0, 22), (1, 4), "Mon 22:00–04:00 (next day)"),
        ((5, 4), (0, 22), "Mon–Fri 22:00–04:00 (next day)"),
        ((5, 0), (6, 24), "Sat–Sun 00:00–24:00"),
    ] {
        assert_eq!(Weekly::swept((one.0, one.1 * HOUR), (other.0, other.1 * HOUR)).to_string(), expected);
    }
}

#[test]
fn times_of_day_are_read_as_people_type_them() {
    for (text, expected) in [("7", "07:00"), ("730", "07:30"), ("7.30", "07:30"), ("7:30 PM", "19:30")] {
        assert_eq!(TimeOfDay::parse(text).unwrap().to_string(), expected);
    }
    assert_eq!(TimeOfDay::parse("24:00"), Ok(TimeOfDay::new(0, 0)));
    assert!(TimeOfDay::parse("25:00").is_err());
}

#[test]
fn durations_are_read_in_every_written_form() {
    let cases =
        [("PT5M", 300), ("pt1h30m", 5400), ("P1W", 604_800), ("0:05:00", 300), ("1.12:00:00", 129_600)];
    for (text, seconds) in cases {
        assert_eq!(duration::parse(text), Some(seconds), "{text}");
    }
    for text in ["", "P", "PT", "P5M", "5", "PT-5M", "(duration)PT5M"] {
        assert_eq!(duration::parse(text), None, "{text}");
    }
    for (text, seconds) in [
        ("45", 2700),
        ("1,5 h", 5400),
        ("2 h 15 min", 8100),
        ("15 s", 15),
        ("1,440", 86_400),
        ("1 h 30", 5400),
    ] {
        assert_eq!(duration::parse_typed(text), Some(seconds), "{text}");
    }
    for text in ["1 30", "1:00", "1,500 h", "5 min 30", "5 min 5 min", "-5", ""] {
        assert_eq!(duration::parse_typed(text), None, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn no_text_panics_a_time_parser(text in "[PTpdhmsDHMSWZ0-9:., +é-]{0,24}") {
        if let Some(seconds) = duration::parse_typed(&text) {
            prop_assert_eq!(duration::parse(&duration::iso(seconds)), Some(seconds));
        }
        let _ = (parse_instant(&text), TimeOfDay::parse(&text), Zone::find(&text));
    }
}

#[test]
fn a_day_is_read_as_people_write_it() {
    let from = digits_of(at("2027-06-01")).date();
    for (text, meant) in [
        ("26 Nov", Some("2027-11-26")),
        ("3 feb", Some("2028-02-03")),
        ("November 26, 2026 09:30", Some("2026-11-26 09:30")),
        ("2027-11-26 9:00", Some("2027-11-26 09:00")),
        ("26/11", None),
        ("31 Nov", None),
        ("26 Nov 27", None),
    ] {
        assert_eq!(parse_day(text, from).map(minute_of), meant.map(at), "{text}");
    }
}
