//! Gives the rows of a table their instants: the order of the dates, the zone, and the hour that occurs twice.

use super::Importer;
use super::layout::{Layout, starts_with_digit};
use super::stamp::{Date, Stamp};
use super::timing::Block;
use crate::choice::Choice;
use crate::limits;
use crate::time::{self, DAY, Zone};
use crate::words::quoted;
use crate::workload::heading;
use crate::workload::import::{DateOrder, Error};

/// A row of the grid, with its time.
#[derive(Clone, Copy)]
pub struct Timed {
    pub row: usize,
    /// The digits of its time, as seconds since 1970.
    pub wall: i64,
    /// Minutes ahead of UTC, if written.
    pub offset: Option<i16>,
}

/// For each block, its rows from the oldest on. A repeated header is skipped, and so is a footer.
pub fn timed_rows(
    layout: &Layout,
    blocks: &[Block],
    reading: &mut Importer,
) -> Result<Vec<Vec<Timed>>, Error> {
    let mut stamped = Vec::new();
    for block in blocks {
        stamped.push(stamps(layout, block, blocks.len() > 1, reading)?);
    }
    let order = date_order(layout, blocks, &stamped, reading)?;
    let mut all = Vec::new();
    for (block, stamps) in blocks.iter().zip(stamped) {
        let timed = |(row, stamp): (usize, Stamp)| match stamp.wall_seconds(order) {
            Some(wall) => Ok(Timed { row, wall, offset: stamp.offset.map(|offset| offset as i16) }),
            None => Err(not_a_time(layout, block, row)),
        };
        let mut rows: Vec<Timed> = stamps.into_iter().map(timed).collect::<Result<_, _>>()?;
        drop_ends_of_ranges(&mut rows);
        if let Some(timed) = rows.iter().find(|timed| timed.offset.is_some_and(|offset| offset < -14 * 60)) {
            return Err(not_a_time(layout, block, timed.row).into());
        }
        take_offsets_from_column(layout, &mut rows);
        let steps = |compare: fn(&i64, &i64) -> bool| {
            rows.windows(2).filter(|pair| compare(&pair[0].wall, &pair[1].wall)).count()
        };
        if steps(i64::gt) > steps(i64::lt) {
            rows.reverse();
        }
        require_halves_of_day(layout, block, &rows)?;
        all.push(rows);
    }
    Ok(all)
}

/// "09:00-10:00" reads like a time and its offset, until the next row says "10:00-11:00".
fn drop_ends_of_ranges(rows: &mut [Timed]) {
    let length = |timed: &Timed| {
        Some((-i64::from(timed.offset.filter(|offset| *offset <= 0)?) - timed.wall / 60).rem_euclid(DAY))
    };
    let offsets_differ = rows.windows(2).any(|pair| pair[0].offset != pair[1].offset);
    if offsets_differ && rows.iter().all(|timed| length(timed).is_some() && length(timed) == length(&rows[0]))
    {
        rows.iter_mut().for_each(|timed| timed.offset = None);
    }
}

fn take_offsets_from_column(layout: &Layout, rows: &mut [Timed]) {
    let names_zones = |column: &usize| {
        heading::is_zone(&layout.titles[*column])
            && layout.filled(*column).all(|cell| Zone::find(cell).is_some())
    };
    let Some(column) = (0..layout.titles.len()).find(names_zones) else { return };
    let mut known: (&str, Option<Zone>) = ("", None);
    for timed in rows.iter_mut().filter(|timed| timed.offset.is_none()) {
        let cell = layout.grid.row(timed.row).cell(column);
        if cell != known.0 && !cell.is_empty() {
            known = (cell, Zone::find(cell));
        }
        timed.offset = known.1.as_ref().map(|zone| zone.offset_at(zone.instant(timed.wall / 60)) as i16);
    }
}

/// A clock that goes from 12 to 1 within a day has lost its AM and PM.
fn require_halves_of_day(layout: &Layout, block: &Block, rows: &[Timed]) -> Result<(), String> {
    let day_and_hour =
        |timed: &Timed| (timed.wall.div_euclid(DAY * 60), timed.wall.rem_euclid(DAY * 60) / 3600);
    let wraps = |pair: &&[Timed]| {
        day_and_hour(&pair[0]) == (day_and_hour(&pair[1]).0, 12) && day_and_hour(&pair[1]).1 == 1
    };
    let has_no_other_hours = || rows.iter().all(|timed| (1..=12).contains(&day_and_hour(timed).1));
    match rows.windows(2).find(wraps).filter(|_| has_no_other_hours()) {
        Some(pair) => {
            let row = layout.grid.row(pair[1].row);
            Err(format!(
                "Line {}: {} follows 12 o'clock, so the times seem to lack AM and PM.",
                row.line(),
                quoted(&block.timing.text(row))
            ))
        }
        None => Ok(()),
    }
}

/// Samples that come just before and just after the minute are all meant for it.
pub fn steadied(mut seconds: Vec<i64>) -> Vec<i64> {
    let count =
        |near: fn(&i64) -> bool| seconds.iter().map(|second| second.rem_euclid(60)).filter(near).count();
    let (early, late) = (count(|second| *second > 50), count(|second| *second < 10));
    if early > 0 && late > 0 && (early + late) * 10 >= seconds.len() * 9 {
        seconds.iter_mut().for_each(|second| *second = (*second + 30).div_euclid(60) * 60);
    }
    seconds
}

fn not_a_time(layout: &Layout, block: &Block, row: usize) -> String {
    let row = layout.grid.row(row);
    format!("Line {}: {} is not a time.", row.line(), quoted(&block.timing.text(row)))
}

fn stamps(
    layout: &Layout,
    block: &Block,
    is_one_of_several: bool,
    reading: &mut Importer,
) -> Result<Vec<(usize, Stamp)>, String> {
    let mut stamps: Vec<(usize, Stamp)> = Vec::with_capacity(layout.body.len());
    let mut stray = None;
    for row in layout.rows() {
        if row.index.is_multiple_of(20_000) {
            (reading.progress)(0.25 + 0.25 * row.index as f64 / layout.body.end as f64);
        }
        let day_above = stamps.last().and_then(|(_, stamp)| stamp.date);
        if let Some(stamp) = block.timing.read(row, day_above) {
            if let Some(stray) = stray {
                return Err(not_a_time(layout, block, stray));
            }
            stamps.push((row.index, stamp));
            continue;
        }
        let text = block.timing.text(row);
        let has_ended = is_one_of_several
            && text.is_empty()
            && block.columns.iter().all(|column| row.cell(*column).is_empty());
        if starts_with_digit(&text) {
            return Err(not_a_time(layout, block, row.index));
        } else if !has_ended && !layout.repeats_head(row) {
            stray = stray.or(Some(row.index));
        }
    }
    if let Some(row) = stray {
        let line = layout.grid.row(row).line();
        reading.remarks.push(format!("From line {line} on there are no times, so those rows were left out."));
    }
    Ok(stamps)
}

fn date_order(
    layout: &Layout,
    blocks: &[Block],
    stamped: &[Vec<(usize, Stamp)>],
    reading: &mut Importer,
) -> Result<DateOrder, Error> {
    let mut dates: Vec<Date> = Vec::new();
    let mut example = None;
    for (block, stamps) in blocks.iter().zip(stamped) {
        for (row, stamp) in stamps {
            if let Some(date @ Date::Unordered(_)) = stamp.date.filter(|date| dates.last() != Some(date)) {
                dates.push(date);
                example = example.or(Some(layout.grid.row(*row).cell(block.timing.date)));
            }
        }
    }
    let Some(example) = example else { return Ok(DateOrder::default()) };
    let read_in =
        |order: DateOrder| dates.iter().map(|date| date.in_order(order)).collect::<Option<Vec<_>>>();
    let valid: Vec<_> = DateOrder::ALL.iter().filter_map(|order| Some((*order, read_in(*order)?))).collect();
    let fits_a_run = |days: &[chrono::NaiveDate]| {
        let minutes = |day: Option<&chrono::NaiveDate>| day.map_or(0, |day| time::midnight(*day));
        minutes(days.iter().max()) - minutes(days.iter().min()) < limits::RUN_DAYS * DAY
    };
    let mut possible: Vec<_> = valid.iter().filter(|(_, days)| fits_a_run(days)).collect();
    if possible.is_empty() {
        possible = valid.iter().take(1).collect();
    }
    reading.form.date_orders = possible.iter().map(|(order, _)| *order).collect();
    let given = reading.options.date_order;
    let order = match possible.first() {
        _ if possible.iter().any(|(order, _)| Some(*order) == given) => given.unwrap_or_default(),
        Some((order, days)) if possible.iter().all(|(_, other)| other == days) => *order,
        Some(_) => return Err(Error::DateOrder(quoted(example))),
        // The first date that does not fit is then named.
        None => DateOrder::ALL
            .iter()
            .copied()
            .max_by_key(|order| dates.iter().take_while(|date| date.in_order(*order).is_some()).count())
            .unwrap_or_default(),
    };
    if let Some(given) = given.filter(|given| *given != order) {
        reading.remarks.push(format!(
            "The dates make no sense {}, so they were read {}.",
            given.words(),
            order.words()
        ));
    }
    reading.form.date_order = Some(order);
    Ok(order)
}

/// The user's zone, or else the one that the heading or a line above it names, or else the usual one.
pub fn zone_of(
    layout: &Layout,
    block: &Block,
    rows: &[Timed],
    reading: &mut Importer,
) -> Result<Zone, Error> {
    let chosen = reading.chosen_zone()?;
    if rows.iter().all(|timed| timed.offset.is_some()) {
        let written = rows.first().and_then(|timed| timed.offset).unwrap_or(0);
        return Ok(chosen.unwrap_or(Zone::fixed(written.into())));
    }
    reading.form.needs_zone = true;
    let titles = block.timing.columns().into_iter().map(|column| layout.titles[column].clone());
    let preamble = layout.preamble().map(|row| row.cells().collect::<Vec<_>>().join(" "));
    let stated = titles.clone().chain(preamble).find_map(|text| Some((heading::zone_in(&text)?, text)));
    reading.is_local = stated.is_none() && rows.iter().all(|timed| timed.offset.is_none());
    Ok(match (chosen, stated) {
        (Some(chosen), Some((stated, text))) if chosen != stated => {
            let remark = format!(
                "The file says {}, and its times were read in {} as you chose.",
                quoted(text.trim()),
                chosen.name()
            );
            reading.remarks.push(remark);
            chosen
        }
        (Some(zone), _) | (None, Some((zone, _))) => zone,
        (None, None) => match titles.into_iter().find_map(|title| heading::clock_hint(&title).map(quoted)) {
            Some(hint) => return Err(Error::Zone(hint)),
            None => Zone::or_utc(reading.options.usual_zone.as_deref().unwrap_or("UTC")),
        },
    })
}

/// The seconds since 1970 of one series' rows, and how many fall in an hour that the zone's clocks skip.
pub fn instants(rows: &[Timed], zone: &Zone) -> (Vec<i64>, usize) {
    let (mut seconds, mut skipped) = (Vec::with_capacity(rows.len()), 0);
    for timed in rows {
        if let Some(offset) = timed.offset {
            seconds.push(timed.wall - i64::from(offset) * 60);
            continue;
        }
        let (wall, second) = (timed.wall.div_euclid(60), timed.wall.rem_euclid(60));
        let mut minute = zone.instant(wall);
        skipped += usize::from(zone.wall(minute) != wall);
        // When the clocks go back, a time that fails to step forward is in the repeated hour.
        if seconds.last().is_some_and(|latest| minute * 60 + second <= *latest) {
            let again = minute + zone.offset_at(minute) - zone.offset_at(minute + 180);
            if zone.wall(again) == wall {
                minute = again;
            }
        }
        seconds.push(minute * 60 + second);
    }
    (seconds, skipped)
}
