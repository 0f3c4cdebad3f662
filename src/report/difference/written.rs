//! Differences as a comment, as text and as JSON.

use serde_json::{Value, json};

use super::{Difference, Differences, Status, UnreadChange};
use crate::assess::{Assessment, Caveat, Judgement, Tried, Verdict};
use crate::choice::Choice;
use crate::edit::outline::Change;
use crate::finding::Severity;
use crate::report::inspection::unread_json;
use crate::report::located::Located;
use crate::report::markup::{Block, Item};
use crate::sim::Summary;
use crate::words;

/// GitHub takes a comment of 65,536 characters, and each link is some thousands.
const MOST_IN_FULL: usize = 10;
const MOST_CHANGES: usize = 20;

fn headline(Differences { differences, unread, .. }: &Differences) -> String {
    let places = words::count(unread.len(), "changed place");
    match (differences.len(), unread.len()) {
        (_, 0) => count_of(differences),
        (0, _) => format!("{places} could not be read, so a setting may differ"),
        _ => format!("{places} could not be read, and {}", count_of(differences)),
    }
}

fn count_of(all: &[Difference]) -> String {
    let failing = all.iter().filter(|difference| difference.fails()).count();
    match (all.len(), failing) {
        (0, _) => "No autoscale setting differs".to_owned(),
        (1, 0) => "1 autoscale setting differs".to_owned(),
        (1, _) => "1 autoscale setting differs, and it brings an error or breaks an expectation".to_owned(),
        (count, 0) => format!("{count} autoscale settings differ"),
        (count, _) => {
            format!("{count} autoscale settings differ, {failing} with a new error or a broken expectation")
        }
    }
}

/// Each with its old value and its new one.
fn rows_of(changes: &[Change]) -> Vec<[String; 3]> {
    let row = |change: &Change| [change.what.clone(), change.before.clone(), change.after.clone()];
    let mut rows: Vec<[String; 3]> = changes.iter().take(MOST_CHANGES).map(row).collect();
    if changes.len() > MOST_CHANGES {
        rows.push([
            format!("And {} more", words::count(changes.len() - MOST_CHANGES, "field")),
            String::new(),
            String::new(),
        ]);
    }
    rows
}

fn table(rows: Vec<[String; 3]>) -> Option<Block> {
    let titles = ["", "Before", "After"].map(str::to_owned);
    (!rows.is_empty()).then(|| Block::Table([titles].into_iter().chain(rows).map(Vec::from).collect()))
}

fn line_of([what, before, after]: &[String; 3]) -> String {
    format!("  {what}: {before} → {after}")
}

fn changes_json(changes: &[Change]) -> Value {
    changes
        .iter()
        .map(|change| json!({ "field": change.what, "from": change.before, "to": change.after }))
        .collect()
}

impl UnreadChange {
    fn title(&self) -> String {
        let environments =
            self.place.environments.iter().filter(|label| !label.is_empty() && **label != self.place.at.path);
        match words::all(environments) {
            none if none.is_empty() => format!("Not read: {}", self.place.at),
            labels => format!("Not read: {} (from {labels})", self.place.at),
        }
    }
}

impl Difference {
    fn title(&self) -> String {
        let place = [&self.path, &self.environment]
            .into_iter()
            .filter(|part| !part.is_empty() && **part != self.name);
        let mut place: Vec<&str> = place.map(String::as_str).collect();
        place.dedup();
        let place = if place.is_empty() { String::new() } else { format!(" ({})", place.join(", from ")) };
        format!("{}: {}{place}", self.status.words(), self.name)
    }

    /// What differs, each with its old value and its new one.
    fn rows(&self) -> Vec<[String; 3]> {
        let mut rows = rows_of(&self.changes);
        let mut measure = |name: &str, value: &dyn Fn(&Assessment, &Summary) -> Option<String>| {
            let of_side = |side: &Option<Assessment>| {
                side.as_ref().and_then(|side| value(side, side.summary.as_ref().ok()?))
            };
            let [before, after] = self.sides.each_ref().map(|side| of_side(side).unwrap_or("–".to_owned()));
            let is_sample = self.sides.iter().flatten().any(Assessment::rests_on_sample);
            rows.extend((before != after).then(|| {
                [format!("{name}{}", if is_sample { ", on the sample" } else { "" }), before, after]
            }));
        };
        measure("Verdict", &|side, _| {
            Some(side.verdict.wire().to_owned()).filter(|_| !side.expectations.is_empty())
        });
        measure("Cost for a month", &|side, summary| Some(summary.monthly_text(side.tariff)));
        measure("Overloaded", &|_, summary| Some(summary.overload_text()));
        measure("Longest wait", &|_, summary| summary.wait_text());
        let named = self.sides.iter().flatten().next().map_or(&[][..], |side| &side.scenarios);
        for (index, tried) in named.iter().enumerate() {
            measure(&format!("Overloaded in {}", words::quoted(&tried.name)), &|side, _| {
                Some(side.scenarios.get(index)?.summary.overload_text())
            });
        }
        measure("Hours at each size", &|_, summary| Some(hours(summary)));
        rows
    }

    fn items(&self) -> Vec<Item> {
        let finding = |lead: String, finding: &Located| {
            let place =
                if finding.file.is_empty() { String::new() } else { format!(" ({})", finding.position()) };
            Item { code: finding.code, ..Item::new(&lead, format!("{}{place}", finding.message)) }
        };
        let verdict = |lead: &str, verdict: &Judgement| {
            Item::new(lead, format!("{} ({})", verdict.promise, verdict.found))
        };
        let new = self.new_findings.iter().map(|own| {
            finding(format!("New {}", own.severity.words()), own).bad_if(own.severity == Severity::Error)
        });
        let gone = self
            .fixed_findings
            .iter()
            .filter(|_| self.status != Status::Removed)
            .map(|own| finding("Gone".to_owned(), own));
        let broken = self
            .broken
            .iter()
            .map(|own| verdict(if own.status == Verdict::Fail { "Now fails" } else { "Now untested" }, own));
        let mut caveats: Vec<&Caveat> = Vec::new();
        for caveat in self.sides.iter().flatten().flat_map(|side| &side.caveats) {
            if !caveats.contains(&caveat) {
                caveats.push(caveat);
            }
        }
        broken
            .chain(new)
            .chain(gone)
            .chain(self.mended.iter().map(|own| verdict("Now passes", own)))
            .chain(
                caveats
                    .into_iter()
                    .map(|caveat| Item { code: caveat.code(), ..Item::new("Caveat", caveat.to_string()) }),
            )
            .collect()
    }

    fn load_remarks(&self) -> String {
        let is_alike = matches!(&self.sides, [Some(before), Some(after)] if before.summary == after.summary);
        format!(
            "{}{}",
            self.remarks.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
            if is_alike { " Both run alike on it." } else { "" }
        )
    }
}

/// Many sizes are told in at most eight ranges.
fn hours(summary: &Summary) -> String {
    let sizes: Vec<(&i32, &f64)> = summary.hours_at_size.iter().collect();
    let range = |sizes: &[(&i32, &f64)]| {
        let hours = words::number(sizes.iter().map(|(_, hours)| **hours).sum());
        match sizes {
            [(first, _), .., (last, _)] => format!("{hours} h at {first}–{last}"),
            _ => format!("{hours} h at {}", sizes[0].0),
        }
    };
    sizes.chunks(sizes.len().div_ceil(8).max(1)).map(range).collect::<Vec<_>>().join(", ")
}

impl Differences {
    /// `base` is where the page is hosted, or empty for no links.
    pub fn blocks(&self, base: &str) -> Vec<Block> {
        let mut blocks = vec![Block::Heading(1, headline(self))];
        for (number, unread) in self.unread.iter().enumerate() {
            blocks.push(Block::Heading(2, unread.title()));
            if number < MOST_IN_FULL {
                blocks.push(Block::Paragraph(unread.place.reason.to_string()));
                blocks.extend(table(rows_of(&unread.changes)));
            }
        }
        let mut ordered: Vec<&Difference> = self.differences.iter().collect();
        ordered.sort_by_key(|difference| !difference.fails());
        for difference in ordered.iter().take(MOST_IN_FULL) {
            blocks.push(Block::Heading(2, difference.title()));
            blocks.extend(table(difference.rows()));
            blocks.extend([Block::List(difference.items()), Block::Aside(difference.load_remarks())]);
            blocks.extend(difference.design.as_ref().filter(|_| !base.is_empty()).map(|design| {
                let (address, lacks_recording) = design.short_link(base);
                let against = if design.alternatives.is_empty() { "" } else { " against the old one" };
                let sample =
                    if lacks_recording { ", on a sample load in place of the recording" } else { "" };
                Block::Link { text: format!("Open the new policy{against}{sample}"), address }
            }));
        }
        let brief = |difference: &&Difference| {
            Item::new(if difference.fails() { "Fails" } else { "" }, difference.title())
        };
        if ordered.len() > MOST_IN_FULL {
            blocks.extend([
                Block::Heading(2, "Also".to_owned()),
                Block::List(ordered[MOST_IN_FULL..].iter().map(brief).collect()),
            ]);
        }
        blocks.extend(self.notes.iter().cloned().map(Block::Aside));
        blocks
    }

    pub fn text(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for unread in &self.unread {
            lines.extend([unread.title(), format!("  {}", unread.place.reason)]);
            lines.extend(rows_of(&unread.changes).iter().map(line_of));
        }
        for difference in &self.differences {
            lines.push(difference.title());
            lines.extend(difference.rows().iter().map(line_of));
            let item = |item: &Item| {
                format!("  {}: {}", format!("{} {}", item.lead, item.code).trim_end(), item.text)
            };
            lines.extend(difference.items().iter().map(item));
            lines.extend(
                Some(difference.load_remarks())
                    .filter(|text| !text.is_empty())
                    .map(|text| format!("  {text}")),
            );
        }
        lines.extend_from_slice(&self.notes);
        lines.push(format!("{}.", headline(self)));
        lines.iter().map(|line| line.replace('\n', " ")).collect()
    }

    pub fn json(&self) -> Value {
        let setting = |difference: &Difference| {
            let [before, after] = difference.sides.each_ref().map(|side| {
                let side = side.as_ref()?;
                let mut summary = side.added_to(json!(side.summary.as_ref().ok()?));
                summary["scenarios"] = Tried::all_json(&side.scenarios);
                Some(summary)
            });
            let findings = |all: &[Located]| all.iter().map(Located::json).collect::<Value>();
            json!({
                "name": difference.name, "status": difference.status, "path": difference.path, "environment": difference.environment,
                "changes": changes_json(&difference.changes), "before": before, "after": after,
                "new_findings": findings(&difference.new_findings), "fixed_findings": findings(&difference.fixed_findings),
                "broken_expectations": difference.broken.iter().map(Judgement::json).collect::<Value>(), "remarks": difference.remarks.iter().map(ToString::to_string).collect::<Value>(),
            })
        };
        let unread = |unread: &UnreadChange| {
            let mut place = unread_json(&unread.place);
            place["changes"] = changes_json(&unread.changes);
            place
        };
        json!({ "unread": self.unread.iter().map(unread).collect::<Value>(), "settings": self.differences.iter().map(setting).collect::<Value>(), "remarks": self.notes })
    }
}
