//! A review to paste into a pull request.

use crate::choice::Choice;
use crate::design::{Design, Outcome};
use crate::review::Review;
use crate::sim::Summary;
use crate::time::{DAY, WEEK};
use crate::words;

/// Users' text must not become links, tags or emphasis.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '@' | '~' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Summary {
    pub fn overload_text(&self) -> String {
        let Some(minutes) = self.overloaded_minutes else { return "unknown".to_owned() };
        let bound = if self.pinned_minutes > 0 { "at least " } else { "" };
        format!("{bound}{} min", words::number(minutes as f64))
    }
}

impl Outcome {
    /// A short run that is not whole weeks has too few of some days, or too many.
    pub fn is_month_rough(&self) -> bool {
        let length = self.minutes() as i64;
        let has_odd_days = (DAY / 2..WEEK - DAY / 2).contains(&(length % WEEK));
        length < WEEK || (has_odd_days && length < 4 * WEEK)
    }

    pub fn monthly_text(&self) -> String {
        let amount = self.assumptions.currency.amount(self.summary.monthly_cost);
        if self.is_month_rough() { format!("roughly {amount}") } else { amount }
    }
}

impl Review {
    pub fn markdown(&self, design: &Design, outcome: Option<&Outcome>) -> String {
        let mut lines = vec![format!("## {}\n", plain(&design.name))];
        if let Some(outcome @ Outcome { summary, .. }) = outcome {
            let load =
                design.load.recording.as_ref().map_or(design.load.shape.words(), |recording| &recording.name);
            lines.push(format!(
                "Simulated on: {}, {}.\n",
                plain(load),
                words::minutes(outcome.minutes() as i64)
            ));
            lines.push("| A month | Cost of the run | Unit-hours | Overloaded | Actions |\n|---:|---:|---:|---:|---:|".to_owned());
            lines.push(format!(
                "| {} | {} | {} | {} | {} |\n",
                outcome.monthly_text(),
                design.assumptions.currency.amount(summary.cost),
                words::number(summary.unit_hours),
                summary.overload_text(),
                summary.activities
            ));
        }
        lines.extend(self.verdicts.iter().map(|it| {
            format!(
                "- **{}**: {} ({})",
                if it.passed { "Passes" } else { "Fails" },
                plain(&it.promise),
                plain(&it.found)
            )
        }));
        lines.extend(self.findings.iter().map(|it| {
            format!(
                "- **{}** `{}`: {}",
                words::capitalised(it.severity.words()),
                it.code,
                plain(&it.message())
            )
        }));
        if self.findings.is_empty() {
            lines.push(match outcome.filter(|outcome| outcome.summary.overloaded_minutes > Some(0)) {
                Some(outcome) => {
                    format!("No findings, but the run is overloaded for {}.", outcome.summary.overload_text())
                }
                None => "No findings.".to_owned(),
            });
        }
        lines.join("\n") + "\n"
    }
}
