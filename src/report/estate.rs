//! A survey as text, JSON, CSV and a printable page.

use serde_json::{Value, json};

use super::csv::as_text;
use super::markup::{self, Block, Item};
use crate::choice::Choice;
use crate::edit::outline::Change;
use crate::estate::{Estate, Row};
use crate::finding::Severity;
use crate::words;

const METHOD: &str = "The cost and the overload are those of each policy, played on its own recorded metrics at list prices. The hours at the \
maximum are production's own. A change is proved on the same metrics, and on busier and shifted days. It is confirmed only where the model \
agrees with at least 80% of production's actions, and no metric was pinned at 100%.";

impl Row {
    fn proved_change(&self) -> String {
        let is_unconfirmed = self.improvement.as_ref().is_some_and(|own| !own.is_confirmed);
        self.improvement_in_words() + if is_unconfirmed { " (unconfirmed)" } else { "" }
    }

    fn further_concerns_and_details(&self) -> Vec<(&'static str, String)> {
        self.concerns
            .iter()
            .skip(1)
            .map(|concern| ("Also", concern.to_string()))
            .chain(self.details())
            .collect()
    }

    /// What stands behind its figures and its concerns, each with its label.
    pub fn details(&self) -> Vec<(&'static str, String)> {
        let drift = |change: &Change| {
            (
                "Drift",
                format!("{}: {} in the code, {} in production", change.what, change.before, change.after),
            )
        };
        let mut details: Vec<_> = self.drift.iter().map(drift).collect();
        let proved = self.improvement.iter().flat_map(|own| &own.changes);
        details.extend(
            proved.map(|change| ("Change", format!("{}: {} → {}", change.what, change.before, change.after))),
        );
        let fitted = self.figures.iter().flat_map(|figures| &figures.fitted);
        details.extend(fitted.map(|(which, value)| ("Fitted", format!("{}={value}", which.wire()))));
        let grave = self.findings.iter().filter(|finding| finding.severity != Severity::Note);
        details.extend(grave.map(|finding| ("Finding", format!("{} [{}]", finding.message, finding.code))));
        details.extend(self.further_caveats().map(|message| ("Caveat", message.clone())));
        details
    }

    /// Those that no concern has told.
    pub fn further_caveats(&self) -> impl Iterator<Item = &String> {
        let messages = self.caveats.iter().map(|(_, message)| message);
        messages.filter(|message| self.concerns.iter().all(|concern| concern.to_string() != **message))
    }

    fn json(&self) -> Value {
        let changes = |all: &[Change]| -> Value {
            all.iter()
                .map(|change| json!({ "field": change.what, "from": change.before, "to": change.after }))
                .collect()
        };
        let figures = self.figures.as_ref();
        json!({
            "name": self.name,
            "target": self.target,
            "sku": self.sku,
            "environment": self.environment,
            "verdict": self.verdict,
            "concerns": self.concerns.iter().map(ToString::to_string).collect::<Value>(),
            "summary": self.summary(),
            "hours_at_maximum": figures.and_then(|figures| figures.hours_at_maximum),
            "agreement": figures.and_then(|figures| figures.agreement),
            "fitted": figures.into_iter().flat_map(|figures| &figures.fitted).map(|(which, value)| (which.wire(), value.as_str())).collect::<Value>(),
            "findings": self.findings,
            "drift": changes(&self.drift),
            "saving": self.saving(),
            "change": self.improvement.as_ref().map(|own| json!({ "changes": changes(&own.changes), "summary": own.summary, "confirmed": own.is_confirmed })),
            "caveats": self.caveats.iter().map(|(code, message)| json!({ "code": code, "message": message })).collect::<Value>(),
        })
    }
}

impl Estate {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}. {}", self.headline(), self.footing()).trim_end().to_owned()];
        lines.extend(self.unread.iter().map(|unread| format!("Not read: {}", unread.words())));
        for row in &self.rows {
            lines.extend([String::new(), format!("{:<8}  {} ({})", row.verdict.wire(), row.name, row.about)]);
            let mut own = vec![row.gist()];
            let titles = ["A month", "At the maximum", "Overloaded", "Model agrees"];
            let figures = titles.iter().zip(row.figures_in_words()).filter(|(_, figure)| !figure.is_empty());
            own.push(
                figures.map(|(title, figure)| format!("{title}: {figure}.")).collect::<Vec<_>>().join(" "),
            );
            own.extend(
                row.improvement
                    .is_some()
                    .then(|| format!("A proved change: {}.", words::uncapitalised(&row.proved_change()))),
            );
            own.extend(
                row.further_concerns_and_details()
                    .into_iter()
                    .map(|(label, text)| format!("{label}: {text}")),
            );
            lines.extend(
                own.into_iter()
                    .filter(|line| !line.is_empty())
                    .map(|line| format!("          {}", line.replace('\n', " "))),
            );
        }
        lines
    }

    pub fn json(&self) -> Value {
        json!({
            "headline": self.headline(),
            "unread": self.unread,
            "settings": self.rows.iter().map(Row::json).collect::<Value>(),
        })
    }

    /// What was not read comes last, so that no copy of the table is without it.
    pub fn csv(&self) -> String {
        const TITLES: [&str; 15] = [
            "name",
            "target",
            "sku",
            "verdict",
            "concerns",
            "monthly_cost",
            "monthly_unit_hours",
            "hours_at_maximum",
            "overloaded_minutes",
            "agreement",
            "findings",
            "drift",
            "saving",
            "change",
            "caveats",
        ];
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(TITLES).ok();
        let number = |number: Option<f64>| {
            number.map(|number| ((number * 100.0).round() / 100.0).to_string()).unwrap_or_default()
        };
        let joined = |parts: &mut dyn Iterator<Item = String>| as_text(&parts.collect::<Vec<_>>().join(" "));
        for row in &self.rows {
            let (figures, summary) = (row.figures.as_ref(), row.summary());
            table
                .write_record([
                    as_text(&row.name),
                    as_text(&row.target),
                    as_text(row.sku.as_deref().unwrap_or_default()),
                    row.verdict.wire().to_owned(),
                    joined(&mut row.concerns.iter().map(ToString::to_string)),
                    number(summary.and_then(|summary| summary.monthly_cost)),
                    number(summary.map(|summary| summary.monthly_unit_hours)),
                    number(figures.and_then(|figures| figures.hours_at_maximum)),
                    number(summary.and_then(|summary| Some(summary.overloaded_minutes? as f64))),
                    number(figures.and_then(|figures| figures.agreement)),
                    joined(&mut row.findings.iter().map(|finding| finding.code.clone())),
                    joined(
                        &mut row
                            .drift
                            .iter()
                            .map(|change| format!("{}: {} → {}.", change.what, change.before, change.after)),
                    ),
                    number(row.saving()),
                    row.proved_change(),
                    joined(&mut row.caveats.iter().map(|(_, message)| message.clone())),
                ])
                .ok();
        }
        for unread in &self.unread {
            let mut cells: [String; TITLES.len()] = Default::default();
            (cells[0], cells[3], cells[4]) =
                (as_text(&unread.file), "unread".to_owned(), as_text(&unread.message));
            table.write_record(cells).ok();
        }
        String::from_utf8(table.into_inner().unwrap_or_default()).unwrap_or_default()
    }

    pub fn html(&self) -> String {
        const TITLE: &str = "Survey of autoscale settings";
        let mut blocks = vec![
            Block::Heading(1, TITLE.to_owned()),
            Block::Paragraph(format!("{}. {}", self.headline(), self.footing())),
        ];
        if !self.unread.is_empty() {
            blocks.push(Block::Heading(2, "Not read".to_owned()));
            blocks
                .push(Block::List(self.unread.iter().map(|unread| Item::new("", unread.words())).collect()));
        }
        let titles = [
            "Setting",
            "Verdict",
            "What matters most",
            "A month",
            "At the maximum",
            "Overloaded",
            "Model agrees",
            "A proved change",
        ];
        let cells = |row: &Row| {
            [row.name.clone(), row.verdict.words().to_owned(), row.gist()]
                .into_iter()
                .chain(row.figures_in_words())
                .chain([row.proved_change()])
                .collect()
        };
        blocks.push(Block::Table(
            [titles.map(str::to_owned).into()].into_iter().chain(self.rows.iter().map(cells)).collect(),
        ));
        blocks.push(Block::Aside(METHOD.to_owned()));
        for row in self.rows.iter().filter(|row| !row.further_concerns_and_details().is_empty()) {
            blocks.extend([
                Block::Heading(2, row.name.clone()),
                Block::Aside(format!("{} · {}", row.about, row.target)),
            ]);
            blocks.push(Block::List(
                row.further_concerns_and_details()
                    .into_iter()
                    .map(|(label, text)| Item::new(label, text))
                    .collect(),
            ));
        }
        markup::html(TITLE, &blocks)
    }
}
