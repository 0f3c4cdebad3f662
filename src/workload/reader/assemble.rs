//! Puts series on one time line, and adds those that follow from several: their mean, their sum, a ratio.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Importer;
use crate::time::{self, DAY, Minute, duration};
use crate::workload::import::{Found, Import, Origin, Profile};
use crate::workload::recording::Column;
use crate::workload::{Recording, Statistic, heading};
use crate::{limits, numbers, words};

/// The stretches that a series' small chart has.
const OUTLINE_POINTS: usize = 120;

#[derive(Default)]
pub struct Series {
    /// Its name, without its tags.
    pub stem: String,
    /// The metric, where rows name it. Columns about one subject are statistics of each other.
    pub subject: String,
    /// Series of one family differ only in their tags.
    pub family: String,
    pub found: Found,
    /// In seconds, if the file states it.
    pub interval: Option<i64>,
    /// Since 1970, in any order.
    pub seconds: Rc<[i64]>,
    /// NaN is a gap.
    pub values: Vec<f64>,
}

impl Series {
    fn cut_at(&mut self, end: Minute) {
        let rows = self.seconds.iter().copied().zip(self.values.iter().copied());
        let (seconds, values): (Vec<i64>, Vec<f64>) =
            rows.filter(|(second, _)| second.div_euclid(60) < end).unzip();
        (self.seconds, self.values) = (seconds.into(), values);
    }
}

/// A column of the recording in the making.
struct Placed {
    name: String,
    found: Found,
    interval: i64,
    values: Vec<f64>,
}

/// Values that fall in one minute are averaged.
pub fn recording(mut all: Vec<Series>, reading: &mut Importer) -> Result<Import, String> {
    all.retain(|series| series.values.iter().any(|value| !value.is_nan()));
    let mut minutes = minutes_of(&all)?;
    let end = minutes[0].saturating_add(reading.options.most_minutes.unwrap_or(Minute::MAX));
    if minutes[minutes.len() - 1] >= end {
        all.iter_mut().for_each(|series| series.cut_at(end));
        all.retain(|series| series.values.iter().any(|value| !value.is_nan()));
        minutes = minutes_of(&all)?;
    }
    remark_on_repeats(&all, &mut reading.remarks)?;
    let intervals: Vec<i64> =
        all.iter().map(|series| series.interval.unwrap_or_else(|| usual_step(series))).collect();
    let interval = commonest(
        all.iter()
            .zip(&intervals)
            .filter(|(series, _)| series.seconds.len() > 1 || series.interval.is_some())
            .map(|(_, step)| *step),
    )
    .unwrap_or(60);
    let length = minutes[minutes.len() - 1] - minutes[0] + duration::in_minutes(interval);
    if length > limits::RUN_DAYS * DAY {
        let days = words::count((length + DAY - 1) / DAY, "day");
        let [mut first, mut last] = [minutes[0], minutes[minutes.len() - 1]].map(time::rfc3339);
        if let Some((first_line, last_line)) = reading.outermost_lines {
            first += &format!(" (line {first_line})");
            last += &format!(" (line {last_line})");
        }
        return Err(format!(
            "The data covers {days}, from {first} to {last}, and the limit for a run is {} days.",
            limits::RUN_DAYS
        ));
    }
    for (series, own) in all.iter_mut().zip(intervals) {
        // A few stray values say nothing of how long each one holds.
        let is_known = series.interval.is_some() || series.seconds.len() > 2;
        series.interval = Some(if is_known { own } else { interval });
    }
    if all.len() > limits::ITEMS {
        reading.remarks.push(format!(
            "The file has {} series, and only the first {} were read.",
            all.len(),
            limits::ITEMS
        ));
    }
    let mut placed = place_families(all, &minutes, reading)?;
    placed.truncate(limits::ITEMS);
    let steps = [0].into_iter().chain(minutes.windows(2).map(|pair| (pair[1] - pair[0]) as u32));
    let mut recording = Recording {
        name: String::new(),
        start: time::digits_of(minutes[0]),
        clock: None,
        is_local: false,
        interval: interval as u32,
        steps: steps.collect(),
        columns: Vec::new(),
    };
    let mut series = Vec::new();
    for Placed { name, found, interval: own, values } in placed {
        let name = crate::names::unused(&name, " #", |name| {
            recording.columns.iter().any(|other| other.name == name)
        });
        let interval = Some(own as u32).filter(|_| own != interval);
        recording.columns.push(Column { name, interval, values: values.into() });
        series.push(Found { profile: profile(&recording.by_minute(series.len())), ..found });
    }
    Ok(Import { recording, series, remarks: Vec::new() })
}

/// Every minute in which some series has a row, in order.
fn minutes_of(all: &[Series]) -> Result<Vec<Minute>, String> {
    let mut minutes = Vec::new();
    for alike in all.chunk_by(|a, b| Rc::ptr_eq(&a.seconds, &b.seconds)) {
        minutes.extend(alike[0].seconds.iter().map(|second| second.div_euclid(60)));
    }
    minutes.sort_unstable();
    minutes.dedup();
    if minutes.is_empty() { Err("The file holds no values.".to_owned()) } else { Ok(minutes) }
}

fn commonest(steps: impl Iterator<Item = i64>) -> Option<i64> {
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    steps.for_each(|step| *counts.entry(step).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(step, _)| step)
}

/// The commonest time between two rows, to the minute once it is about a minute or more.
fn usual_step(series: &Series) -> i64 {
    let mut seconds = series.seconds.to_vec();
    seconds.sort_unstable();
    let steps = seconds.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| *step > 0);
    commonest(steps.map(|step| if step > 45 { (step + 30) / 60 * 60 } else { step })).unwrap_or(60)
}

/// A few times with two values are averaged. Many mean that something which tells the rows apart is missing.
fn remark_on_repeats(all: &[Series], remarks: &mut Vec<String>) -> Result<(), String> {
    let mut repeated = 0;
    for series in all.iter().filter(|series| !series.seconds.is_sorted_by(|a, b| a < b)) {
        let mut rows: Vec<usize> =
            (0..series.values.len()).filter(|row| !series.values[*row].is_nan()).collect();
        rows.sort_by_key(|row| series.seconds[*row]);
        let times = rows.chunk_by(|a, b| series.seconds[*a] == series.seconds[*b]);
        let differs = |rows: &&[usize]| rows.iter().any(|row| series.values[*row] != series.values[rows[0]]);
        let clashes: Vec<&[usize]> = times.clone().filter(differs).collect();
        let is_suspect = |rows: &&&[usize]| {
            let stand_apart = rows[rows.len() - 1] - rows[0] >= rows.len();
            stand_apart
                || series
                    .seconds
                    .iter()
                    .take(200)
                    .all(|second| (second - series.seconds[0]) % (DAY * 60) == 0)
        };
        let suspects: Vec<_> = clashes.iter().take(1000).filter(is_suspect).collect();
        if suspects.len() * 4 > times.count().min(1000) && series.values.len() > 3 {
            return Err(format!(
                "{} has different values at one time, as at {}, and no column tells them apart. The times may lack \
                 their clock or AM and PM, or two tables may stand one under the other.",
                words::quoted(&series.stem),
                time::rfc3339(series.seconds[suspects[0][0]].div_euclid(60))
            ));
        }
        repeated += clashes.len();
    }
    if repeated > 0 {
        remarks.push(format!(
            "Different values at one time were averaged ({}).",
            words::count(repeated, "time")
        ));
    }
    Ok(())
}

fn place(series: &Series, minutes: &[Minute]) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0); minutes.len()];
    let mut row = 0;
    for (second, value) in series.seconds.iter().zip(&series.values).filter(|(_, value)| !value.is_nan()) {
        let minute = second.div_euclid(60);
        row = if minutes.get(row + 1) == Some(&minute) {
            row + 1
        } else {
            minutes.partition_point(|other| *other < minute)
        };
        sums[row] = (sums[row].0 + value, sums[row].1 + 1.0);
    }
    sums.into_iter()
        .map(|(sum, count)| if count > 0.0 { numbers::tidy(sum / count) } else { f64::NAN })
        .collect()
}

fn place_families(
    all: Vec<Series>,
    minutes: &[Minute],
    reading: &mut Importer,
) -> Result<Vec<Placed>, String> {
    let room = limits::ITEMS.min(limits::RECORDED_VALUES / minutes.len());
    let is_crowded = all.len() > room;
    let ratios = ratios(&all);
    let mut families: Vec<Vec<Series>> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for series in all.into_iter().chain(ratios) {
        let position = *positions.entry(series.family.clone()).or_insert(families.len());
        families.resize_with(families.len().max(position + 1), Vec::new);
        families[position].push(series);
    }
    let (mut placed, count) = (Vec::new(), families.len());
    for (index, family) in families.into_iter().enumerate() {
        (reading.progress)(0.8 + 0.2 * index as f64 / count as f64);
        let merged = merges(&family, minutes);
        if is_crowded && merged.iter().any(|merged| merged.found.origin == Origin::Merged) {
            let name = words::quoted(&family[0].stem);
            reading
                .remarks
                .push(format!("The {} series of {name} are too many to keep apart.", family.len()));
        } else {
            for series in family.iter().take(room + 1 - placed.len().min(room)) {
                let name = name_of(series, family.len() > 1);
                let interval = series.interval.unwrap_or(60);
                placed.push(Placed {
                    name,
                    found: series.found.clone(),
                    interval,
                    values: place(series, minutes),
                });
            }
        }
        if placed.len() > room {
            return Err("The file holds too many series. Keep those that the policy watches.".to_owned());
        }
        placed.extend(merged);
    }
    Ok(placed)
}

fn name_of(series: &Series, has_siblings: bool) -> String {
    let tags: Vec<&str> = series.found.tags.iter().map(|(_, value)| value.as_str()).collect();
    let says_nothing =
        heading::is_generic(&series.stem) && series.subject.is_empty() && series.found.statistic.is_none();
    if tags.is_empty() || (!has_siblings && series.subject.is_empty()) {
        series.stem.clone()
    } else if says_nothing {
        tags.join(", ")
    } else {
        format!("{} [{}]", series.stem, tags.join(", "))
    }
}

/// Application Insights gives a sum and a count in place of an average.
fn ratios(all: &[Series]) -> Vec<Series> {
    let ratio = |alike: &[Series], sum: &Series| {
        let beside = |statistic| alike.iter().find(|other| other.found.statistic == Some(statistic));
        let count = beside(Statistic::Count).filter(|count| heading::is_generic(&count.found.title))?;
        let title = format!("{} ÷ {}", sum.found.title, count.found.title);
        let values = sum
            .values
            .iter()
            .zip(&count.values)
            .map(|(sum, count)| if *count > 0.0 { sum / count } else { f64::NAN });
        let series = Series {
            stem: if sum.subject.is_empty() { title.clone() } else { format!("{} ({title})", sum.subject) },
            subject: sum.subject.clone(),
            family: format!("{} ratio", sum.family),
            found: Found {
                title,
                statistic: Some(Statistic::Average),
                origin: Origin::Offered,
                ..sum.found.clone()
            },
            interval: sum.interval,
            seconds: sum.seconds.clone(),
            values: values.collect(),
        };
        beside(Statistic::Average).is_none().then_some(series)
    };
    let is_sum = |series: &&Series| {
        series.found.statistic == Some(Statistic::Sum) && heading::is_generic(&series.found.title)
    };
    let alike = all.chunk_by(|a, b| Rc::ptr_eq(&a.seconds, &b.seconds));
    alike.filter_map(|alike| ratio(alike, alike.iter().find(is_sum)?)).collect()
}

/// A family as one series. The mean of instances is plain. For queues, say, the sum may be meant instead.
fn merges(family: &[Series], minutes: &[Minute]) -> Vec<Placed> {
    let is_member = |series: &&Series| !series.found.tags.iter().any(|(_, value)| heading::is_a_total(value));
    let family: &[&Series] = &family.iter().filter(is_member).collect::<Vec<_>>();
    let [first, _, ..] = family else { return Vec::new() };
    let is_common = |tag: &(String, String)| family.iter().all(|series| series.found.tags.contains(tag));
    let are_instances = first.found.tags.iter().all(|tag| heading::is_instance(&tag.0) || is_common(tag));
    // The tags may be the names of different metrics, which nobody would merge.
    let names_agree = family.iter().all(|series| series.found.names == first.found.names);
    let ways = match first.found.statistic {
        _ if !names_agree => vec![],
        Some(Statistic::Count) => vec![Statistic::Sum],
        Some(own @ (Statistic::Max | Statistic::Min | Statistic::Sum)) => vec![own],
        _ if are_instances => vec![Statistic::Average],
        _ => vec![Statistic::Average, Statistic::Sum],
    };
    let is_plain =
        ways.len() == 1 && first.found.origin == Origin::File && (are_instances || !first.subject.is_empty());
    let merge = |way: &Statistic| Placed {
        name: format!("{} [{} of {}]", first.stem, crate::choice::Choice::words(*way), family.len()),
        found: Found {
            tags: family.iter().flat_map(|series| series.found.tags.clone()).collect(),
            origin: if is_plain { Origin::Merged } else { Origin::Offered },
            ..first.found.clone()
        },
        interval: first.interval.unwrap_or(60),
        values: merged(family, minutes, *way),
    };
    ways.iter().map(merge).collect()
}

/// Each member's value holds for its interval, so that members which are sampled out of step still add up.
fn merged(family: &[&Series], minutes: &[Minute], way: Statistic) -> Vec<f64> {
    let mut totals = vec![(f64::NAN, 0.0); minutes.len()];
    for series in family {
        let lasts = duration::in_minutes(series.interval.unwrap_or(60)).max(1);
        let mut held = (f64::NAN, Minute::MIN);
        for ((total, count), (value, minute)) in
            totals.iter_mut().zip(place(series, minutes).into_iter().zip(minutes))
        {
            if !value.is_nan() {
                held = (value, minute + lasts);
            }
            if *minute < held.1 {
                *total = match way {
                    Statistic::Max => total.max(held.0),
                    Statistic::Min => total.min(held.0),
                    _ if total.is_nan() => held.0,
                    _ => *total + held.0,
                };
                *count += 1.0;
            }
        }
    }
    let finished = |(total, count): (f64, f64)| if way == Statistic::Average { total / count } else { total };
    totals
        .into_iter()
        .map(finished)
        .map(|value| if value.is_nan() { f64::NAN } else { numbers::tidy(value) })
        .collect()
}

fn profile(minutes: &[f64]) -> Profile {
    let (low, high) = numbers::extremes(minutes).unwrap_or_default();
    let gaps: Vec<usize> =
        minutes.split(|value| !value.is_nan()).map(<[f64]>::len).filter(|length| *length > 0).collect();
    let outline = minutes.chunks(minutes.len().div_ceil(OUTLINE_POINTS)).map(numbers::extremes).collect();
    Profile { low, high, gaps: gaps.len(), gap_minutes: gaps.iter().sum(), outline }
}
