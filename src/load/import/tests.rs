use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, shared};
use crate::time::{DAY, Span, at};

fn open(text: &str) -> Result<Import, Error> {
    read("test", text.as_bytes(), &Options::default())
}

/// Every spelling below holds 75.5, 80 and 1,200.25, five minutes apart from 09:00 on 13 February 2027.
#[track_caller]
fn assert_tidy(import: Result<Import, Error>) {
    let recording = import.unwrap().recording;
    assert_eq!(recording.span(), Span::lasting(at("2027-02-13 09:00"), 15));
    assert_eq!(recording.by_minute(0), [[75.5; 5], [80.0; 5], [1200.25; 5]].concat());
}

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
        r#"{"Period":"300","Datapoints":"[{\"timestamp\":1802509200000,\"Average\":75},{\"timestamp\":1802509200000,\"Average\":76},{\"timestamp\":1802509500000,\"Average\":80},{\"timestamp\":1802509800000,\"Average\":1200.25}]"}"#,
    ] {
        println!("{text}");
        assert_tidy(open(text));
    }
}

fn workbook(sheet_rows: &str) -> Vec<u8> {
    let relation = |kind, target| {
        let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            r#"<Relationships><Relationship Id="rId1" Type="{schema}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="A" sheetId="1" r:id="rId1"/></sheets></workbook>"#.into()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.into()),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{sheet_rows}</sheetData></worksheet>")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_with_a_preamble_gives_the_tidy_result() {
    let text = |cell, text| format!(r#"<c r="{cell}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let mut rows =
        format!(r#"<row r="1">{}{}</row>"#, text("A1", "Start time"), text("B1", "2027-02-13 09:00"));
    rows += &format!(r#"<row r="11">{}{}</row>"#, text("A11", "Time"), text("B11", "CPU (Avg)"));
    for (index, value) in [75.5, 80.0, 1200.25].iter().enumerate() {
        // Day 46,431 of Excel's calendar is 13 February 2027.
        let (row, day) = (12 + index, 46_431.375 + index as f64 * 5.0 / 1440.0);
        rows += &format!(
            r#"<row r="{row}"><c r="A{row}" s="1"><v>{day}</v></c><c r="B{row}"><v>{value}</v></c></row>"#
        );
    }
    assert_tidy(read("book", &workbook(&rows), &Options::default()));
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let error = read("book", &workbook(&" ".repeat(limits::METRICS_BYTES)), &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "The unpacked workbook is larger than the limit of 64 MB.");
}

#[test]
fn swappable_dates_are_asked_about_and_the_answer_is_used() {
    let text = "time,cpu\n03/02/2027 09:00,1\n03/02/2027 09:01,2";
    assert!(matches!(open(text), Err(Error::DateOrder(_))));
    let options = Options { date_order: Some(DateOrder::DayFirst), zone: Zone::or_utc("Europe/Istanbul") };
    assert_eq!(read("", text.as_bytes(), &options).unwrap().recording.span().start, at("2027-02-03 06:00"));
}

#[test]
fn the_hour_that_occurs_twice_stays_two_hours_in_either_order() {
    let rows =
        ["01:00,1", "01:30,2", "01:00,3", "01:30,4", "02:00,5"].map(|row| format!("2027-11-07 {row}\n"));
    let options = Options { zone: Zone::or_utc("America/New_York"), date_order: None };
    for text in [rows.concat(), rows.iter().rev().cloned().collect()] {
        assert_eq!(
            read("", text.as_bytes(), &options).unwrap().recording.columns[0].values,
            [1.0, 2.0, 3.0, 4.0, 5.0].map(Some)
        );
    }
}

#[test]
fn a_rule_gets_the_column_of_its_own_statistic_and_instances_are_averaged() {
    let text = "Time,Instance,CPU (Max),CPU (Avg)\n2027-02-13 09:00,a,99,40\n2027-02-13 09:00,b,99,60";
    let recording = open(text).unwrap().recording;
    let fed = |statistic| {
        let metric = crate::load::Watched {
            statistic,
            ..crate::load::Watched::new(crate::load::SeriesKey::of("CPU"), None)
        };
        recording.by_minute(crate::load::feed::match_columns(&recording, &[metric])[0].unwrap())
    };
    assert_eq!([fed("av"), fed("max")], [[50.0], [99.0]]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "No row holds both"),
        ("time,cpu\n2027-02-13 09:00,1\n\n2027-02-13 09:01,high", "Line 4: “high” is not a number."),
        ("time,cpu\n2027-02-13 09:00,1\n2027-02-31 09:01,2", "Line 3: “2027-02-31 09:01” is not a time."),
        ("time,cpu\n2027-02-13 09:00,75,5", "Line 2 has more cells than the header."),
        ("time\tcpu\n2027-02-13 09:00\t1,200", "decimals or thousands"),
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

#[test]
fn every_public_metrics_file_opens() {
    let Some(folder) = shared("corpus") else { return };
    let open = |name: &str| read(name, &std::fs::read(folder.join(name)).unwrap(), &Options::default());
    for entry in std::fs::read_dir(folder.join("metrics")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "SOURCES.tsv" {
            open(&format!("metrics/{name}")).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
    let requests = open("metrics/nab-elb-request-count.csv").unwrap().recording;
    assert_eq!((requests.interval, requests.span().minutes() / DAY, requests.gaps(0).0), (300, 14, 8));
    assert_eq!(open("alibaba/DescribeMetricList.array-form.json").unwrap().recording.by_minute(0)[0], 99.52);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_table_panics(text in "((2027-02-13|13.2.27|1802509200|9:00| PM|75|1,5|é|cpu|sep=|[-\t;,\"%:.T ]){0,8}\n){0,5}") {
        if let Ok(import) = open(&text) {
            prop_assert!(import.recording.by_minute(0).iter().any(|value| !value.is_nan()));
        }
    }
}
