use proptest::prelude::*;

use super::*;
use crate::testing::seeded;
use crate::workload::import::{DateOrder, Decimal};

#[test]
fn tables_as_people_save_them_give_the_tidy_result() {
    for text in [
        "time,cpu\n2027-02-13T09:00:00Z,75.5\n2027-02-13T09:05:00Z,80\n2027-02-13T09:10:00Z,1200.25",
        "sep=;\r\nZeit;CPU\r\n13.02.2027 09:00;75,5%\r\n13.02.2027 09:05;%80\r\n13.02.2027 09:10;1.200,25\r\n",
        "CPU, exported 2027-02-14\n\ntime\tcpu\n\n2027-02-13 09:10\t1200.25\n2027-02-13 09:05\t80\n2027-02-13 09:00\t75.5",
        "1802509200,75.5\n1802509500,80\n1802509500,80\n1802509800,1200.25",
        "t|cpu\n1802509200000|75.5\n1802509500000|80\n1802509800000|1200.25\nTotal|1355.75",
        "\u{feff}\"TimeGenerated [UTC]\",MetricName,Maximum,Average\n\"2/13/2027, 9:00:00.000 AM\",cpu,99,75.5\n\
         \"2/13/2027, 9:00:00.000 AM\",mem,9,1\n\"2/13/2027, 9:05:00.000 AM\",cpu,99,80\n\
         \"2/13/2027, 9:10:00.000 AM\",cpu,99,\"1,200.25\"",
        "2/13/2027, 9:00 AM;75,5\n2/13/2027, 9:05 AM;80\n2/13/2027, 9:10 AM;1200,25",
        "cpu,date,time\n75.5,13 Feb 2027,12:00+03:00\n80,13 Feb 2027,12:05+03:00\n1200.25,13 Feb 2027,12:10+03:00",
        "Timestamp            Name  Average\n-------------------  ----  -------\n2027-02-13 09:00:00  CPU   75.5\n\
         2027-02-13 09:05:00  CPU   80.0\n2027-02-13 09:10:00  CPU   1200.25",
        "time,cpu\n2027-02-13 09:00-09:05,75.5\n2027-02-13 09:05-09:10,80\n2027-02-13 09:10-09:15,1200.25",
        "time,cpu\n2027-02-13 04:00-05:00,75.5\n2027-02-13 04:05-05:00,80\n2027-02-13 04:10-05:00,1200.25",
        "Time (Tokyo Standard Time),half,cpu\n2027-02-13 6:00,PM,75.5\n2027-02-13 6:05,PM,80\n2027-02-13 6:10,PM,1200.25",
        "time,zone,cpu\n2027-02-13 10:00,Europe/Berlin,75.5\n2027-02-13 10:05,Europe/Berlin,80\n2027-02-13 10:10,Europe/Berlin,1200.25",
        "time,cpu\n2027-02-13 09:00:01,75.5\n2027-02-13 09:04:59,80\n2027-02-13 09:10:00,1200.25",
        "time,Processor(0) Processor Time,Processor(_Total) Processor Time\n2027-02-13 09:00,1,75.5\n2027-02-13 09:05,1,80\n2027-02-13 09:10,1,1200.25",
        "time,date,cpu\n09:00,2027-02-13,75.5\n09:05,2027-02-13,80\n09:10,2027-02-13,1200.25",
        "Time (UTC+08:00),cpu\n2027-02-13 17:00,75.5\n2027-02-13 17:05,80\n2027-02-13 17:10,1200.25",
        "时间,cpu\n2027/2/13 上午 9:00:00,75.5\n2027/2/13 上午 9:05:00,80\n2027/2/13 上午 9:10:00,1200.25",
        "时间,cpu\n2027年2月13日 9:00,75.5\n2027年2月13日 9:05,80\n2027年2月13日 9:10,1200.25",
        "Zaman;cpu\n13 Şubat 2027 09:00;75,5\n13 Şubat 2027 09:05;80\n13 Şubat 2027 09:10;1.200,25",
        "aika;cpu\n13.2.2027 9.00.00;75,5\n13.2.2027 9.05.00;80\n13.2.2027 9.10.00;1 200,25",
        "time,cpu\n46431.375,75.5\n46431.3784722222,80\n46431.3819444444,1200.25",
        "time,cpu\nUTC,%\n2027-02-13 09:00,75.5\n2027-02-13 09:05,80\n2027-02-13 09:10,1200.25",
        ",time,cpu\n0,2027-02-13 09:00,75.5\n1,2027-02-13 09:05,80\n2,2027-02-13 09:10,1200.25",
        "time,cpu\n2027-02-13 09:00,75.5\n2027-02-13 09:05,80\n2027-02-13 09:10,1.20025 K",
        r#"{"Period":"300","Datapoints":"[{\"timestamp\":1802509200000,\"Average\":75},{\"timestamp\":1802509200000,\"Average\":76},{\"timestamp\":1802509500000,\"Average\":80},{\"timestamp\":1802509800000,\"Average\":1200.25}]"}"#,
    ] {
        println!("{text}");
        assert_tidy(open(text));
    }
}

fn start(text: &str, options: Options) -> i64 {
    open_with(text, options).unwrap().recording.span().start
}

#[test]
fn swappable_dates_are_asked_about_and_the_answer_is_used() {
    for (date, order, day) in [
        ("03/02/2027", DateOrder::DayMonthYear, "2027-02-03"),
        ("03/02/2027", DateOrder::MonthDayYear, "2027-03-02"),
        ("27/02/13", DateOrder::YearMonthDay, "2027-02-13"),
        ("27/02/13", DateOrder::DayMonthYear, "2013-02-27"),
    ] {
        let text = format!("time,cpu\n{date} 09:00,1\n{date} 09:01,2");
        assert!(matches!(open(&text), Err(Error::DateOrder(_))), "{date}");
        let options =
            Options { date_order: Some(order), zone: Some("Asia/Tokyo".into()), ..Options::default() };
        assert_eq!(start(&text, options), at(&format!("{day} 00:00")));
    }
}

#[test]
fn a_mark_that_may_group_thousands_is_asked_about() {
    let text = "Zaman;Mesaj\n13.02.2027 09:00;870\n13.02.2027 09:05;2.340";
    assert!(matches!(open(text), Err(Error::Decimal(_))));
    for (decimal, value) in [(Decimal::Comma, 2340.0), (Decimal::Point, 2.34)] {
        let import = open_with(text, Options { decimal: Some(decimal), ..Options::default() }).unwrap();
        assert_eq!(import.recording.columns[0].values.0, [870.0, value]);
    }
}

#[test]
fn two_columns_of_times_are_asked_about() {
    let text = "cpu,seen,sent\n1,2027-02-13 09:00,2027-02-13 11:00\n2,2027-02-13 09:05,2027-02-13 11:05";
    assert!(matches!(open(text), Err(Error::TimeColumn(_))));
    for column in ["3", "SENT"] {
        assert_eq!(
            start(text, Options { time_columns: vec![column.into()], ..Options::default() }),
            at("2027-02-13 11:00")
        );
    }
}

#[test]
fn a_zone_that_does_not_exist_is_refused() {
    let options = Options { zone: Some("Mars/Olympus".into()), ..Options::default() };
    let error = open_with("time,cpu\n2027-02-13 09:00,1", options).unwrap_err();
    assert_eq!(error.to_string(), "There is no time zone “Mars/Olympus”.");
}

#[test]
fn the_hour_that_occurs_twice_stays_two_hours_in_either_order() {
    let rows =
        ["01:00,1", "01:30,2", "01:00,3", "01:30,4", "02:00,5"].map(|row| format!("2027-11-07 {row}\n"));
    for text in [rows.concat(), rows.iter().rev().cloned().collect()] {
        let options = Options { zone: Some("America/New_York".into()), ..Options::default() };
        assert_eq!(
            open_with(text, options).unwrap().recording.columns[0].values.0,
            [1.0, 2.0, 3.0, 4.0, 5.0]
        );
    }
}

#[test]
fn each_value_stays_at_its_own_time_and_in_its_own_column() {
    let bytes_first = "Bytes,ts,CPU\n300000000,1802509200,40\n300000900,1802509500,50";
    let import = open(bytes_first).unwrap();
    assert_eq!(
        (import.recording.span().start, &cpu_and_memory(&import)[0][..]),
        (at("2027-02-13 09:00"), &[40.0, 50.0][..])
    );

    let side_by_side = "Time,CPU,Time,Memory\n2027-02-13 09:00,40,2027-02-13 10:00,7\n2027-02-13 09:05,50,2027-02-13 10:05,8";
    let memory = open(side_by_side).unwrap().recording.by_minute(1);
    assert!(memory[..60].iter().all(|value| value.is_nan()));
    assert_eq!(memory[60..], [[7.0; 5], [8.0; 5]].concat());

    let aligned = "Timestamp         CPU  Memory\n----------------  ---  ------\n2027-02-13 09:00  40   7\n2027-02-13 09:05       8";
    assert_eq!(cpu_and_memory(&open(aligned).unwrap()), [vec![40.0], vec![7.0, 8.0]]);
}

#[test]
fn any_column_that_tells_rows_apart_makes_series() {
    for heading in ["CounterName", "query", "Was"] {
        let text = format!(
            "time,{heading},value\n2027-02-13 09:00,cpu,40\n2027-02-13 09:00,memory,7\n2027-02-13 09:05,cpu,50\n2027-02-13 09:05,memory,8"
        );
        assert_eq!(cpu_and_memory(&open(text).unwrap()), [[40.0, 50.0], [7.0, 8.0]], "{heading}");
    }
}

#[test]
fn a_heading_that_names_a_metric_feeds_that_metric_alone() {
    for heading in [
        "Memory Usage Per Namespace (Max)",
        "NamespaceMemoryUsage",
        "avg:azure.servicebus_namespaces.namespace_memory_usage{*}",
        "mem %",
    ] {
        let import = open(format!("time,{heading}\n2027-02-13 09:00,7")).unwrap();
        assert_eq!(cpu_and_memory(&import), [vec![], vec![7.0]], "{heading}");
    }
}

#[test]
fn a_column_that_measures_something_else_is_asked_about() {
    for heading in
        ["%idle", "CPU空闲率", "CPU Leerlauf", "Available Memory Percentage", "CPU (mCores)", "CPU p95"]
    {
        let import = open(format!("time,{heading}\n2027-02-13 09:00,94")).unwrap();
        let found = matches(&import, &[("NamespaceCpuUsage", Statistic::Average)]);
        assert!(!matches!(found[0], Match::One(_)), "{heading}");
    }
    let import =
        open("time,metric,value,unit\n2027-02-13 09:00,cpu,40,Percent\n2027-02-13 09:00,memory,12,GB")
            .unwrap();
    assert_eq!(matches(&import, &[("NamespaceMemoryUsage", Statistic::Average)]), [Match::Unclear(vec![1])]);
}

#[test]
fn a_title_names_the_metric_of_a_column_that_does_not() {
    let import = open("Metric,Memory Usage\n\nTime,Average\n2027-02-13 09:00,7").unwrap();
    assert_eq!(cpu_and_memory(&import), [vec![], vec![7.0]]);
}

#[test]
fn a_total_among_the_hosts_stays_out_of_their_mean() {
    let import =
        open("time,host,cpu\n2027-02-13 09:00,a,10\n2027-02-13 09:00,b,30\n2027-02-13 09:00,Total,40")
            .unwrap();
    assert_eq!(cpu_and_memory(&import)[0], [20.0]);
}

#[test]
fn a_clock_that_the_heading_only_hints_at_is_asked_about() {
    for hint in ["(PST)", "[Local Time]", "[Amsterdam, Berlin, Bern]", "(MEZ)", "(Eastern)"] {
        assert!(
            matches!(open(format!("\"Time {hint}\",cpu\n2027-02-13 09:00,1")), Err(Error::Zone(_))),
            "{hint}"
        );
    }
    assert!(open("Time (yyyy-mm-dd hh:mm),cpu\n2027-02-13 09:00,1").is_ok());
}

#[test]
fn a_count_and_a_sum_are_asked_about() {
    let text = "timestamp,name,valueCount,valueSum\n2027-02-13 09:00,NamespaceCpuUsage,4,160\n2027-02-13 09:05,NamespaceCpuUsage,4,200";
    let import = open(text).unwrap();
    let [Match::Unclear(offered)] = &matches(&import, &[("NamespaceCpuUsage", Statistic::Average)])[..]
    else {
        panic!("it was not asked")
    };
    assert_eq!(import.recording.columns[offered[0]].values.0, [40.0, 50.0]);
}

#[test]
fn a_rule_gets_the_column_of_its_own_statistic_and_instances_are_averaged() {
    let import =
        open("Time,Instance,CPU (Max),CPU (Avg)\n2027-02-13 09:00,a,99,40\n2027-02-13 09:00,b,90,60")
            .unwrap();
    for (statistic, value) in [(Statistic::Average, 50.0), (Statistic::Max, 99.0)] {
        let [Match::One(column)] = matches(&import, &[("NamespaceCpuUsage", statistic)])[..] else {
            panic!("{statistic:?}")
        };
        assert_eq!(import.recording.by_minute(column), [value]);
    }
}

#[test]
fn an_error_cell_is_a_gap_with_a_remark() {
    for cell in ["#DIV/0!", "undefined", "#N/A"] {
        let import =
            open(format!("time,cpu\n2027-02-13 09:00,1\n2027-02-13 09:01,{cell}\n2027-02-13 09:02,3"))
                .unwrap();
        assert_eq!((import.series[0].profile.gaps, import.series[0].profile.gap_minutes), (1, 1));
        assert_remarks_on(&import, cell);
    }
}

#[test]
fn a_file_that_is_not_utf_8_is_read_with_a_remark() {
    let import = open(b"Zaman;\xdd\xfelemci\n13.02.2027 09:00;41,5").unwrap();
    assert_eq!(import.recording.columns[0].values.0, [41.5]);
    assert_remarks_on(&import, "not UTF-8");
}

#[test]
fn percentages_out_of_range_or_all_under_one_are_doubted() {
    let cpu = Watched::new(
        SeriesKey::of("NamespaceCpuUsage"),
        catalogue::all().into_iter().find(|metric| metric.name == "NamespaceCpuUsage"),
    );
    for (value, doubt) in
        [(-3.0, Some("below 0")), (140.0, Some("above 100")), (0.8, Some("never above 1")), (55.0, None)]
    {
        let doubts = open(format!("time,cpu\n2027-02-13 09:00,{value}")).unwrap().doubts(&cpu, 0, false);
        assert_eq!(doubts.len(), usize::from(doubt.is_some()), "{doubts:?}");
        assert!(doubts.concat().contains(doubt.unwrap_or_default()), "{doubts:?}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (text, cause) in [
        ("time,cpu\nweek 6 day 6,1", "“week 6 day 6” is not a date"),
        (
            "time,cpu\n2027-02-13 11:00,1\n2027-02-13 12:00,2\n2027-02-13 01:00,3\n2027-02-13 02:00,4",
            "lack AM and PM",
        ),
        ("", "No row holds both"),
        ("time,cpu\n2027-02-13 09:00,1\n\n2027-02-13 09:01,high", "Line 4: “high” is not a number."),
        ("time,cpu\n2027-02-13 09:00,1\n2027-02-31 09:01,2", "Line 3: “2027-02-31 09:01” is not a time."),
        ("time,cpu\n2027-02-13 09:00,75,5", "Line 2 has more cells than the header."),
        ("time\tcpu\n2027-02-13 09:00\t1,200", "decimals or for thousands"),
        (
            "time,cpu\n2027-02-13 09:00,1\n2027-02-13 09:01,1\n2029-02-13 09:00,1",
            "limit for a run is 400 days",
        ),
        ("{\"profiles\": []}", "not a reply of"),
    ] {
        let message = open(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?} gave {message:?}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_table_panics(text in "((2027-02-13|13.2.27|1802509200|9:00| PM|75|1,5|é|cpu|sep=|[-\t;,\"%:.T ]){0,8}\n){0,5}") {
        if let Ok(import) = open(text) {
            prop_assert!(import.recording.by_minute(0).iter().any(|value| !value.is_nan()));
        }
    }
}
