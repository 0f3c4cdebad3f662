//! The cells of an .xlsx workbook, as text. A general spreadsheet library would add 180 KB to the site.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::rows::{Row, Table};
use crate::limits;
use crate::time::{self, DAY};

/// The first sheet that has data.
pub fn read(bytes: &[u8]) -> Result<Table, String> {
    let parts = unpack(bytes).map_err(|error| format!("The workbook cannot be read: {error}."))?;
    limits::within(parts.values().map(String::len).sum(), limits::METRICS_BYTES, "unpacked workbook")?;
    let part = |name: &str| parts.get(name).map_or("", String::as_str);
    let mut book = Book { strings: Vec::new(), styles: styles(part("xl/styles.xml"))?, first_day: -25_569 };
    walk(part("xl/sharedStrings.xml"), &mut |step| match step {
        Step::Start("si") => book.strings.push(String::new()),
        Step::Text("t", text) => {
            book.strings.last_mut().into_iter().for_each(|last| *last += &unescaped(text))
        }
        _ => {}
    })?;
    walk(part("xl/workbook.xml"), &mut |step| {
        if let Step::Attribute("workbookPr", "date1904", "1" | "true") = step {
            book.first_day = -24_107;
        }
    })?;
    let mut sheets = parts
        .iter()
        .filter(|(name, _)| name.starts_with("xl/worksheets/") && name.ends_with(".xml"))
        .map(|(_, xml)| book.rows(xml));
    let rows =
        sheets.find(|rows| rows.as_ref().map_or(true, |rows| rows.iter().any(Row::is_data))).transpose()?;
    Ok(Table { rows: rows.unwrap_or_default(), separator: None })
}

/// Stops just past the limit, whatever sizes the archive claims.
fn unpack(bytes: &[u8]) -> zip::result::ZipResult<BTreeMap<String, String>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let (mut parts, mut room) = (BTreeMap::new(), limits::METRICS_BYTES as u64 + 1);
    for index in 0..archive.len() {
        let (part, mut content) = (archive.by_index(index)?, Vec::new());
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        room -= part.take(room).read_to_end(&mut content)? as u64;
        parts.insert(name, String::from_utf8_lossy(&content).into_owned());
    }
    Ok(parts)
}

/// Each holds the name of its element first.
enum Step<'a> {
    Start(&'a str),
    Attribute(&'a str, &'a str, &'a str),
    Text(&'a str, &'a str),
    End(&'a str),
}

fn walk<'a>(xml: &'a str, visit: &mut dyn FnMut(Step<'a>)) -> Result<(), String> {
    let mut open = Vec::new();
    for token in Tokenizer::from(xml) {
        let element = open.last().copied().unwrap_or_default();
        match token.map_err(|error| format!("The workbook cannot be read: {error}."))? {
            Token::ElementStart { local, .. } => {
                open.push(local.as_str());
                visit(Step::Start(local.as_str()));
            }
            Token::Attribute { local, value, .. } => {
                visit(Step::Attribute(element, local.as_str(), value.as_str()))
            }
            Token::Text { text } => visit(Step::Text(element, text.as_str())),
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => {
                visit(Step::End(open.pop().unwrap_or_default()))
            }
            _ => {}
        }
    }
    Ok(())
}

fn unescaped(text: &str) -> String {
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")]
        .iter()
        .fold(text.to_owned(), |text, (entity, letter)| text.replace(entity, letter))
}

/// A cell holds only a number. Its style says what the number is.
#[derive(Clone, Copy)]
enum Style {
    Plain,
    Time,
    Percent,
}

fn styles(xml: &str) -> Result<Vec<Style>, String> {
    let (mut styles, mut of_cells) = (Vec::new(), false);
    let mut own_formats: Vec<(&str, &str)> = Vec::new();
    walk(xml, &mut |step| match step {
        Step::Start("numFmt") => own_formats.push(("", "")),
        Step::Attribute("numFmt", "numFmtId", id) => {
            own_formats.last_mut().into_iter().for_each(|it| it.0 = id)
        }
        Step::Attribute("numFmt", "formatCode", code) => {
            own_formats.last_mut().into_iter().for_each(|it| it.1 = code)
        }
        Step::Start("cellXfs") | Step::End("cellXfs") => of_cells = !of_cells,
        Step::Start("xf") if of_cells => styles.push(Style::Plain),
        Step::Attribute("xf", "numFmtId", id) if of_cells => {
            let code =
                unescaped(own_formats.iter().find(|(other, _)| *other == id).map_or("", |(_, code)| code));
            // Quoted text and bracketed colours are no part of the pattern.
            let pattern = code.split(['"', '[', ']']).step_by(2).collect::<String>().to_lowercase();
            let style = match id.parse().unwrap_or(0) {
                14..=22 | 27..=36 | 45..=47 | 50..=58 => Style::Time,
                9 | 10 => Style::Percent,
                _ if pattern.contains(['y', 'd', 'h']) => Style::Time,
                _ if pattern.replace("\\%", "").contains('%') => Style::Percent,
                _ => Style::Plain,
            };
            styles.last_mut().into_iter().for_each(|last| *last = style);
        }
        _ => {}
    })?;
    Ok(styles)
}

struct Book {
    strings: Vec<String>,
    styles: Vec<Style>,
    /// The workbook's day 0, in days since 1970.
    first_day: i64,
}

impl Book {
    fn rows(&self, xml: &str) -> Result<Vec<Row>, String> {
        let (mut rows, mut cells, mut line) = (Vec::new(), csv::StringRecord::new(), 0);
        let (mut column, mut kind, mut style, mut content) = (0, "", "", String::new());
        walk(xml, &mut |step| match step {
            Step::Start("row") => line += 1,
            Step::Attribute("row", "r", number) => {
                line = number.parse::<u32>().map_or(line, |number| number as usize)
            }
            Step::Start("c") => (column, kind, style, content) = (cells.len(), "", "", String::new()),
            Step::Attribute("c", "r", name) => {
                column = name
                    .bytes()
                    .take_while(u8::is_ascii_uppercase)
                    .take(4)
                    .fold(0, |column, letter| column * 26 + usize::from(letter - b'@'))
                    .saturating_sub(1);
            }
            Step::Attribute("c", "t", value) => kind = value,
            Step::Attribute("c", "s", value) => style = value,
            Step::Text("v" | "t", text) => content += &unescaped(text),
            Step::End("c") if column < limits::ITEMS && !content.is_empty() => {
                (cells.len()..column).for_each(|_| cells.push_field(""));
                cells.push_field(&self.text(kind, style, &content));
            }
            Step::End("row") if !cells.is_empty() => {
                rows.push(Row { line, cells: std::mem::take(&mut cells) })
            }
            _ => {}
        })?;
        Ok(rows)
    }

    fn text(&self, kind: &str, style: &str, content: &str) -> String {
        let style = style.parse().ok().and_then(|index: usize| self.styles.get(index));
        match (kind, content.parse::<f64>(), style) {
            // Cut short, since one long string could be repeated in a million cells.
            ("s", Ok(index), _) => self
                .strings
                .get(index as usize)
                .map_or(String::new(), |text| text.chars().take(120).collect()),
            ("" | "n", Ok(days), Some(Style::Time)) if (0.0..2_900_000.0).contains(&days) => {
                let seconds = (days * 86_400.0).round() as i64;
                let digits = time::digits_of(self.first_day * DAY + seconds / 60).format(if days < 1.0 {
                    "%H:%M"
                } else {
                    "%Y-%m-%d %H:%M"
                });
                format!("{digits}:{:02}", seconds % 60)
            }
            ("" | "n", Ok(share), Some(Style::Percent)) => (share * 100.0).to_string(),
            _ => content.to_owned(),
        }
    }
}
