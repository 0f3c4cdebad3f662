use std::io::{Cursor, Write};

use super::*;

/// Each sheet is its name, its state and its rows. Style 1 is a date with a time, 2 a clock and 3 a percentage.
fn workbook(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="rId{id}" Type="{schema}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut relations, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, state, rows)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" state="{state}" r:id="rId{id}"/>"#);
        relations += &relation(id, "worksheet", &format!("worksheets/sheet{id}.xml"));
        parts.push((
            format!("xl/worksheets/sheet{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let styles = [0, 22, 21, 10].map(|format| format!(r#"<xf numFmtId="{format}"/>"#)).concat();
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{}</Relationships>", relation(1, "officeDocument", "xl/workbook.xml")),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")),
        ("xl/styles.xml".into(), format!("<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>")),
    ]);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn text(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn number(style: usize, value: f64) -> String {
    format!(r#"<c s="{style}"><v>{value}</v></c>"#)
}

/// Day 46,431 of Excel's calendar is 13 February 2027.
const DAY: f64 = 46_431.0;

/// The rows of the tidy file. `cells` gets the share of the day that has passed, and the value.
fn rows(head: &[&str], cells: impl Fn(f64, f64) -> String) -> String {
    let body = [(0.0, 75.5), (5.0, 80.0), (10.0, 1200.25)]
        .map(|(minutes, value)| cells(0.375 + minutes / 1440.0, value));
    [head.iter().map(|title| text(title)).collect()]
        .into_iter()
        .chain(body)
        .map(|row: String| format!("<row>{row}</row>"))
        .collect()
}

fn tidy() -> String {
    rows(&["Time", "CPU (Avg)"], |clock, value| number(1, DAY + clock) + &number(0, value))
}

#[test]
fn sheets_as_people_keep_them_give_the_tidy_result() {
    for sheet in [
        format!("<row>{}{}</row>{}", text("Start time"), text("2027-02-13 09:00"), tidy()),
        rows(&["Date", "Time", "CPU"], |clock, value| number(1, DAY) + &number(2, clock) + &number(0, value)),
        rows(&["Time", "CPU"], |clock, value| number(1, DAY + clock) + &number(3, value / 100.0)),
        rows(&["Time", "CPU"], |clock, value| {
            number(1, DAY + clock) + &number(0, value) + &text("") + &text("ask the team")
        }),
    ] {
        println!("{sheet}");
        assert_tidy(open(workbook(&[("A", "visible", &sheet)])));
    }
}

#[test]
fn the_first_visible_sheet_with_a_series_is_read_and_the_others_are_offered() {
    let (notes, tidy) = (format!("<row>{}</row>", text("Read me")), tidy());
    let old = rows(&["Time", "CPU"], |clock, _| number(1, DAY - 7.0 + clock) + &number(0, 1.0));
    let book = workbook(&[("Old", "hidden", &old), ("Notes", "visible", &notes), ("Now", "visible", &tidy)]);
    let understood = read("book", &book, &Options::default(), &mut |_| ());
    let (form, result) = (understood.form.clone(), understood.series());
    assert_eq!(
        (form.sheet.unwrap(), form.sheets),
        ("Now".to_owned(), vec!["Now".to_owned(), "Old".to_owned()])
    );
    assert_tidy(result);
    let chosen = open_with(&book, Options { sheet: Some("old".into()), ..Options::default() }).unwrap();
    assert_eq!(chosen.recording.span().start, at("2027-02-06 09:00"));
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let error = open(workbook(&[("A", "visible", &" ".repeat(limits::METRICS_BYTES))])).unwrap_err();
    assert_eq!(error.to_string(), "The unpacked workbook is larger than the limit of 64 MB.");
}
