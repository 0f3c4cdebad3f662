//! Reads `--metrics`, says what was understood, and turns each question into the flag that answers it.

use std::path::Path;

use super::arguments::Load;
use super::{input, remark};
use crate::choice::Choice;
use crate::design::Design;
use crate::limits;
use crate::words::{self, quoted};
use crate::workload::feed::{Basis, Feed};
use crate::workload::import::{Content, Error, Form, Import, Options, Week};
use crate::workload::matching::{self, Match};
use crate::workload::{Nature, RecordedAt, Shape, Watched, reader};

/// More series than this are left out of a message.
const MOST_LISTED: usize = 30;

const ASK_FOR_SIZE: &str = "Its values are for each unit, so they mean nothing without the size at which they were recorded. \
    Give that with --recorded-at N. If the file holds traffic, give --unit-serves. To play the values as they are, add --replay.";

impl Load {
    pub fn use_metrics(&self, path: &Path, design: &mut Design, has_history: bool) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let options = Options {
            sheet: self.sheet.clone(),
            time_columns: self.time_column.clone(),
            date_order: self.date_order,
            zone: self.metrics_zone.as_ref().map(|zone| zone.name().to_owned()),
            usual_zone: None,
            decimal: self.decimal,
            most_minutes: self.days,
        };
        let understood = reader::read(&name, &input::read(path)?, &options, &mut |_| ());
        let form = understood.form;
        let content =
            understood.result.map_err(|error| format!("{name}: {error}{}", advice(&error, &form)))?;
        let import = match content {
            Content::Series(import) => import,
            Content::Week(week) => return self.use_week(&name, week, design),
        };
        for line in account(&name, &form, &import).iter().chain(&import.remarks) {
            remark(&format!("note: {line}"));
        }
        let watched = design.policy().watched();
        let named = |cause: String| format!("{name}: {cause}");
        let traffic = self.traffic_column(&import, design).map_err(named)?;
        let columns = self.columns(&import, design, &watched, traffic).map_err(named)?;
        if let Some(column) = traffic {
            remark(&format!(
                "note: The column {} is the traffic: {}.",
                quoted(import.name_of(column)),
                import.series[column].profile.words()
            ));
        }
        for (metric, column) in
            watched.iter().zip(&columns).filter_map(|(metric, column)| Some((metric, (*column)?)))
        {
            let (column_name, facts) =
                (quoted(import.name_of(column)), import.series[column].profile.words());
            let as_what = if metric.nature == Nature::Queue && self.unit_serves.is_some() {
                ", as the messages that arrive"
            } else {
                ""
            };
            remark(&format!(
                "note: The column {column_name} feeds {}{as_what}: {facts}.",
                quoted(&metric.key.metric)
            ));
            for doubt in import.doubts(metric, column, self.unit_serves.is_some()) {
                remark(&format!("note: {doubt}"));
            }
        }
        let mut basis = self.basis(&import)?;
        let is_per_unit = watched
            .iter()
            .zip(&columns)
            .any(|(metric, column)| metric.nature.is_shared() && column.is_some());
        if basis == Basis::Replay && !self.replay && (is_per_unit || traffic.is_some()) {
            match import.size_column(&columns).filter(|column| Some(*column) != traffic) {
                Some(column) => {
                    remark(&format!(
                        "note: The column {} gives the size at each time.",
                        quoted(import.name_of(column))
                    ));
                    basis = Basis::RecordedAt(RecordedAt::Column(column));
                }
                None if traffic.is_some() => {
                    return Err(named(
                        "Say how much of the traffic one unit serves, with --unit-serves.".to_owned(),
                    ));
                }
                None if has_history => {}
                None => return Err(named(ASK_FOR_SIZE.to_owned())),
            }
        }
        design.use_recording(&import, &Feed { columns, traffic, basis }).map_err(named)
    }

    fn use_week(&self, name: &str, week: Week, design: &mut Design) -> Result<(), String> {
        let serves = self
            .unit_serves
            .or(self.recorded_at.as_ref().and_then(|size| Some(100.0 / size.parse::<f64>().ok()?)));
        let serves = serves.filter(|serves| *serves > 0.0 && *serves <= limits::NUMBER).ok_or(format!(
            "{name} is a week by the hour. Say how much of it one unit serves with --unit-serves, or with --recorded-at if it holds percentages."
        ))?;
        if let Some(zone) = &self.metrics_zone {
            design.load.zone = zone.name().to_owned();
        }
        remark(&format!(
            "note: {name}: {} Its hours were read in {}, which --metrics-zone changes.",
            week.extent(),
            design.load.zone
        ));
        week.remarks.iter().for_each(|text| remark(&format!("note: {text}")));
        design.use_shape(Shape::Week);
        design.load.use_week(week.values, serves);
        Ok(())
    }

    /// The column that is named as the traffic. For a queue or a brief, a lone column is that too.
    fn traffic_column(&self, import: &Import, design: &Design) -> Result<Option<usize>, String> {
        let named: Vec<&String> =
            self.column.iter().filter(|(_, metric)| is_traffic(metric)).map(|(column, _)| column).collect();
        match named[..] {
            [] => {
                let is_implied =
                    (self.queue && design.load.is_queue) || (design.is_brief && self.unit_serves.is_some());
                Ok((is_implied && self.column.is_empty() && import.series.len() == 1).then_some(0))
            }
            [name] => match called(import, name)[..] {
                [column] => Ok(Some(column)),
                [] => Err(format!(
                    "There is no column {} with values.{}",
                    quoted(name),
                    listing(import, 0..import.series.len())
                )),
                ref several => {
                    several.iter().copied().find(|column| import.is_total(*column)).map(Some).ok_or_else(
                        || {
                            format!(
                                "{} could be several series. Give the whole name of the traffic's:{}",
                                quoted(name),
                                listing(import, several.iter().copied())
                            )
                        },
                    )
                }
            },
            _ => Err("Only one column can be the traffic.".to_owned()),
        }
    }

    /// One for each watched metric.
    fn columns(
        &self,
        import: &Import,
        design: &Design,
        watched: &[Watched],
        traffic: Option<usize>,
    ) -> Result<Vec<Option<usize>>, String> {
        let catalogue = design.policy().catalogue();
        let mut given: Vec<Option<Match>> = vec![None; watched.len()];
        for (column, metric) in self.column.iter().filter(|(_, metric)| !is_traffic(metric)) {
            let is_named = |known: &Watched| {
                [&known.key.metric, &known.label].iter().any(|name| name.eq_ignore_ascii_case(metric.trim()))
            };
            // A metric that is watched under several filters takes its columns in turn.
            let index =
                (0..watched.len()).find(|index| is_named(&watched[*index]) && given[*index].is_none());
            let index = index.ok_or_else(|| {
                format!("{} is no metric that is still to be fed. {}", quoted(metric), watching(watched))
            })?;
            let candidates = called(import, column);
            if candidates.is_empty() {
                return Err(format!(
                    "There is no column {} with values.{}",
                    quoted(column),
                    listing(import, 0..import.series.len())
                ));
            }
            given[index] = Some(matching::among(&import.series, candidates, &watched[index], &catalogue));
        }
        let mut guessed =
            matching::match_all(&import.series, watched, &catalogue, self.unit_serves.is_some());
        // Metrics follow the traffic. Their own columns serve only to show what one unit serves, if that is not given.
        for guess in guessed.iter_mut().filter(|_| traffic.is_some()) {
            if self.unit_serves.is_some() || !matches!(guess, Match::One(column) if Some(*column) != traffic)
            {
                *guess = Match::Nothing;
            }
        }
        let mut columns = Vec::new();
        for (index, metric) in watched.iter().enumerate() {
            let is_taken = |column: &usize| given.contains(&Some(Match::One(*column)));
            columns.push(match (&given[index], &guessed[index]) {
                (Some(Match::One(column)), _) => Some(*column),
                (None, Match::One(column)) => Some(*column).filter(|column| !is_taken(column)),
                // Whoever names columns has passed over the rest, unless the file names this metric too.
                (None, Match::Unclear(_))
                    if !self.column.is_empty() && !matching::is_named(&import.series, metric, &catalogue) =>
                {
                    None
                }
                (Some(Match::Unclear(candidates)), _) | (None, Match::Unclear(candidates)) => {
                    return Err(format!(
                        "Which column is the value of {}? Say so with --column NAME_OR_NUMBER={}{}",
                        quoted(&metric.key.metric),
                        crate::source::shell::quote(&metric.key.metric),
                        listing(import, candidates.iter().copied())
                    ));
                }
                (_, _) => None,
            });
        }
        if traffic.is_none() && columns.iter().all(Option::is_none) {
            let all = listing(import, 0..import.series.len());
            return Err(format!(
                "No column names a metric of the policy. {} Choose with --column NAME_OR_NUMBER=METRIC, or =traffic{all}",
                watching(watched)
            ));
        }
        Ok(columns)
    }

    fn basis(&self, import: &Import) -> Result<Basis, String> {
        match (&self.recorded_at, self.unit_serves) {
            (Some(size), _) => match (size.parse::<f64>(), called(import, size).first()) {
                (Ok(size), _) if size > 0.0 && size <= limits::SIZE as f64 => {
                    Ok(Basis::RecordedAt(RecordedAt::Size(size)))
                }
                (Err(_), Some(column)) => Ok(Basis::RecordedAt(RecordedAt::Column(*column))),
                _ => Err(format!(
                    "--recorded-at takes a number above 0, or a column's name:{}",
                    listing(import, 0..import.series.len())
                )),
            },
            (_, Some(amount)) => Ok(Basis::UnitServes(amount)),
            _ => Ok(Basis::Replay),
        }
    }
}

fn is_traffic(metric: &str) -> bool {
    metric.trim().eq_ignore_ascii_case("traffic")
}

/// The series that a name or a number may mean: by its whole name, or else by its column or a part of its name.
fn called(import: &Import, text: &str) -> Vec<usize> {
    let is_text = |name: &str| name.to_lowercase() == text.trim().to_lowercase();
    let all = 0..import.series.len();
    if let Some(exact) = all.clone().find(|column| is_text(import.name_of(*column))) {
        return vec![exact];
    }
    let fits = |column: &usize| {
        let found = &import.series[*column];
        is_text(&found.number.to_string())
            || is_text(&found.title)
            || found.names.iter().any(|name| is_text(name))
    };
    all.filter(fits).collect()
}

fn watching(watched: &[Watched]) -> String {
    format!("The policy watches {}.", words::all(watched.iter().map(|metric| quoted(&metric.key.metric))))
}

fn listing(import: &Import, columns: impl Iterator<Item = usize>) -> String {
    let line = |column: usize| {
        let found = &import.series[column];
        format!("\n  {:>2}  {}  ({})", found.number, import.name_of(column), found.profile.words())
    };
    columns.take(MOST_LISTED).map(line).collect()
}

fn advice(error: &Error, form: &Form) -> String {
    match error {
        Error::DateOrder(_) => {
            format!(
                " Add {}.",
                words::either(form.date_orders.iter().map(|order| format!("--date-order {}", order.wire())))
            )
        }
        Error::Decimal(_) => " Add --decimal point or --decimal comma.".to_owned(),
        Error::Zone(_) => " Name it with --metrics-zone.".to_owned(),
        Error::TimeColumn(_) => " Choose with --time-column NAME_OR_NUMBER.".to_owned(),
        Error::Unreadable(_) => match &form.sheet {
            Some(sheet) => format!(" This is the sheet {}, and --sheet chooses another.", quoted(sheet)),
            None if form.sheets.is_empty() => String::new(),
            None => " Name it with --sheet.".to_owned(),
        },
    }
}

/// What the page shows as fields, in a few lines.
fn account(name: &str, form: &Form, import: &Import) -> Vec<String> {
    let mut lines = vec![format!("{name}: {}", import.extent())];
    if let Some(sheet) = &form.sheet {
        let others: Vec<String> =
            form.sheets.iter().filter(|other| *other != sheet).map(|other| quoted(other)).collect();
        let choice = if others.is_empty() {
            String::new()
        } else {
            format!(" --sheet chooses {}.", words::either(others))
        };
        lines.push(format!("The sheet {} was read.{choice}", quoted(sheet)));
    }
    if let Some(time) = &form.time {
        let order = form.date_order.map_or(String::new(), |order| format!(", {}", order.words()));
        let clock = match (&form.zone, form.needs_zone) {
            (Some(zone), true) => format!(" They were read in {zone}, which --metrics-zone changes."),
            _ => String::new(),
        };
        let decimal = form
            .decimal
            .filter(|_| form.has_marks)
            .map_or(String::new(), |mark| format!(" The decimal mark is {}.", mark.words()));
        lines.push(format!("Times are from column {}{order}.{clock}{decimal}", time.label));
    }
    lines
}
