//! Which columns of a table hold its times, and which values go with each.

use chrono::Datelike;

use super::grid::Row;
use super::layout::Layout;
use super::stamp::{Counting, Date, Stamp};
use super::{Importer, number};
use crate::words;
use crate::workload::heading;
use crate::workload::import::{Error, TimeChoice};

/// The columns that together give a row its time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub date: usize,
    /// How the date is written, if it is a bare number.
    counting: Option<Counting>,
    pub clock: Option<Clock>,
    /// A column of AM and PM.
    half: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    Written(usize),
    Numbers { hour: usize, minute: Option<usize> },
}

/// A table of its own, perhaps beside others.
pub struct Block {
    pub timing: Timing,
    /// Those that hold no time.
    pub columns: Vec<usize>,
}

impl Timing {
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = match self.clock {
            None => vec![self.date],
            Some(Clock::Written(clock)) => vec![self.date, clock],
            Some(Clock::Numbers { hour, minute }) => [self.date, hour].into_iter().chain(minute).collect(),
        };
        columns.extend(self.half);
        columns
    }

    pub fn text(&self, row: Row) -> String {
        self.columns().iter().map(|column| row.cell(*column)).collect::<Vec<_>>().join(" ").trim().to_owned()
    }

    fn date_in(&self, cell: &str) -> Option<Stamp> {
        match self.counting {
            Some(way) => Stamp::counted(cell, way),
            None => Stamp::written(cell).filter(Stamp::has_date),
        }
    }

    /// Beside a clock, a date may be written only where it changes. `day` is then the one from above.
    pub fn read(&self, row: Row, day: Option<Date>) -> Option<Stamp> {
        let stamp = self.date_and_clock(row, day)?;
        self.half.map_or(Some(stamp), |column| stamp.in_half(row.cell(column)))
    }

    fn date_and_clock(&self, row: Row, day: Option<Date>) -> Option<Stamp> {
        let cell = row.cell(self.date);
        let Some(clock) = self.clock else { return self.date_in(cell) };
        let date = if cell.is_empty() {
            Stamp { date: Some(day?), ..Stamp::default() }
        } else {
            self.date_in(cell)?
        };
        let time = match clock {
            Clock::Written(column) => Stamp::time_of_day(row.cell(column))?,
            Clock::Numbers { hour, minute } => Stamp::time_of_day(&format!(
                "{}:{}",
                row.cell(hour),
                minute.map_or("0", |column| row.cell(column))
            ))?,
        };
        Some(Stamp { date: date.date, clock: time.clock, offset: time.offset.or(date.offset) })
    }

    fn choice(&self, layout: &Layout) -> TimeChoice {
        let columns = self.columns();
        let names =
            columns.iter().map(|column| format!("{} {}", column + 1, words::quoted(&layout.name(*column))));
        TimeChoice { label: words::all(names), columns: columns.iter().map(|column| column + 1).collect() }
    }
}

/// Whether most of a column's cells pass a test.
fn mostly(layout: &Layout, column: usize, passes: impl Fn(&str) -> bool) -> bool {
    let cells = layout.filled(column);
    let count = cells.clone().count();
    count > 0 && cells.filter(|cell| passes(cell)).count() * 2 >= count
}

pub fn holds_numbers(layout: &Layout, column: usize) -> bool {
    mostly(layout, column, number::is_number)
}

pub fn blocks(layout: &Layout, reading: &mut Importer) -> Result<Vec<Block>, Error> {
    let all: Vec<usize> = (0..layout.titles.len()).collect();
    let written = timings(layout, &all, false);
    let counted = timings(layout, &all, true);
    let found = if written.is_empty() { likeliest_counted(layout, &counted) } else { written };
    let mut offered = found.clone();
    offered.extend(counted.iter().filter(|timing| !found.contains(timing)));
    reading.form.time_choices = offered.iter().map(|timing| timing.choice(layout)).collect();
    if found.len() > 1 && side_by_side(layout, &found).is_some() {
        reading.form.time_choices.push(together(layout, &found));
    }
    let blocks = if reading.options.time_columns.is_empty() {
        choose(layout, &found, &mut reading.remarks)?
    } else {
        named(layout, &reading.options.time_columns, &found)?
    };
    let used: Vec<Timing> = blocks.iter().map(|block| block.timing).collect();
    reading.form.time = Some(together(layout, &used));
    Ok(blocks)
}

fn together(layout: &Layout, timings: &[Timing]) -> TimeChoice {
    let choices: Vec<TimeChoice> = timings.iter().map(|timing| timing.choice(layout)).collect();
    let label = choices.iter().map(|choice| choice.label.as_str()).collect::<Vec<_>>().join(", ");
    TimeChoice {
        label: if timings.len() > 1 { format!("{label}, each for the values beside it") } else { label },
        columns: choices.into_iter().flat_map(|choice| choice.columns).collect(),
    }
}

/// Each date among `columns`, with a clock if it has none of its own.
fn timings(layout: &Layout, columns: &[usize], with_numbers: bool) -> Vec<Timing> {
    let is_clock = |column: usize| {
        mostly(layout, column, |cell| Stamp::written(cell).is_some_and(|stamp| !stamp.has_date()))
            || (heading::is_time(&layout.titles[column])
                && mostly(layout, column, |cell| {
                    !cell.contains([':', '-', '/', ' ']) && Stamp::time_of_day(cell).is_some()
                }))
    };
    let mut clocks: Vec<Clock> =
        columns.iter().copied().filter(|column| is_clock(*column)).map(Clock::Written).collect();
    let counts = |column: &usize, unit: fn(&str) -> bool, most: u8| {
        unit(&layout.titles[*column])
            && mostly(layout, *column, |cell| cell.parse().is_ok_and(|count: u8| count <= most))
    };
    if let Some(hour) = columns.iter().copied().find(|column| counts(column, heading::is_hour, 24)) {
        let minute = columns.iter().copied().find(|column| counts(column, heading::is_minute, 59));
        clocks.push(Clock::Numbers { hour, minute });
    }
    let ways = [None, Some(Counting::Packed), Some(Counting::Epoch), Some(Counting::Serial)];
    let mut found = Vec::new();
    let may_be_a_date = |column: &&usize| {
        let is_dated = |cell| Stamp::written(cell).is_some_and(|stamp| stamp.has_date());
        let is_titled_clock = is_clock(**column) && heading::is_time(&layout.titles[**column]);
        !is_titled_clock || layout.filled(**column).all(is_dated)
    };
    for &date in columns.iter().filter(may_be_a_date) {
        let tried = ways[..if with_numbers { 4 } else { 1 }].iter().map(|way| Timing {
            date,
            counting: *way,
            clock: None,
            half: None,
        });
        let fits = |timing: &Timing| match timing.counting {
            // Some seconds since 1970 look like packed digits, but never all of them.
            Some(Counting::Packed) => {
                layout
                    .filled(date)
                    .filter(|cell| number::is_number(cell))
                    .all(|cell| timing.date_in(cell).is_some())
                    && mostly(layout, date, number::is_number)
            }
            _ => mostly(layout, date, |cell| timing.date_in(cell).is_some()),
        };
        let Some(mut timing) = tried.into_iter().find(fits) else { continue };
        let has_own_clock = layout
            .sample()
            .filter_map(|row| timing.date_in(row.cell(date)))
            .any(|stamp| stamp.clock.is_some_and(|clock| clock != 0));
        let free = clocks.iter().position(|clock| *clock != Clock::Written(date));
        if let Some(index) = free.filter(|_| !has_own_clock) {
            timing.clock = Some(clocks.remove(index));
        }
        let beside = timing.columns().into_iter().max().unwrap_or(date) + 1;
        let halves = (0..layout.titles.len()).filter(|column| mostly(layout, *column, Stamp::is_half_of_day));
        timing.half = halves.min_by_key(|column| column.abs_diff(beside));
        found.push(timing);
    }
    // "13.05.00" can pass for a date too.
    let used_as_clock: Vec<usize> = found.iter().flat_map(|timing| timing.columns().split_off(1)).collect();
    found.retain(|timing| !used_as_clock.contains(&timing.date));
    found
}

/// A count of bytes can be as large as a count of seconds, so a number needs more to pass for a time.
fn likeliest_counted(layout: &Layout, counted: &[Timing]) -> Vec<Timing> {
    let is_titled = |timing: &&Timing| heading::is_time(&layout.titles[timing.date]);
    let keeps_time = |timing: &&Timing| {
        let stamps: Vec<Stamp> = layout.rows().take(50).filter_map(|row| timing.read(row, None)).collect();
        let is_recent = |stamp: &Stamp| matches!(stamp.date, Some(Date::Known(date)) if (1990..2100).contains(&date.year()));
        let seconds: Vec<i64> =
            stamps.iter().filter_map(|stamp| stamp.wall_seconds(Default::default())).collect();
        let is_serial = timing.counting == Some(Counting::Serial);
        stamps.iter().all(is_recent)
            && (!is_serial || (timing.date == 0 && (seconds.is_sorted() || seconds.iter().rev().is_sorted())))
    };
    let titled: Vec<Timing> = counted.iter().filter(is_titled).copied().collect();
    if !titled.is_empty() {
        return titled;
    }
    let recent: Vec<Timing> = counted.iter().filter(keeps_time).copied().collect();
    let is_lone_epoch = matches!(counted, [only] if only.counting == Some(Counting::Epoch));
    if is_lone_epoch { counted.to_vec() } else { recent }
}

fn choose(layout: &Layout, found: &[Timing], remarks: &mut Vec<String>) -> Result<Vec<Block>, Error> {
    let is_main = |timing: &&Timing| !heading::is_secondary_time(&layout.titles[timing.date]);
    let mut main: Vec<Timing> = found.iter().filter(is_main).copied().collect();
    if main.is_empty() {
        main = found.to_vec();
    }
    let stamps = |timing: Timing| layout.sample().map(move |row| timing.read(row, None));
    // A column of days beside one of full times only helps to sort them.
    let has_clock =
        |timing: &Timing| stamps(*timing).flatten().any(|stamp| stamp.clock.is_some_and(|clock| clock != 0));
    if main.iter().any(has_clock) && side_by_side(layout, &main).is_none() {
        main.retain(has_clock);
    }
    let Some(&first) = main.first() else {
        let cell = layout.rows().next().map_or("", |row| row.cell(0));
        let cause = format!("No column holds times. The first cell tried was {}.", words::quoted(cell));
        return Err(cause.into());
    };
    let are_alike = main.iter().all(|timing| stamps(*timing).eq(stamps(first)));
    let states_zone = |timing: &&Timing| {
        heading::zone_in(&layout.titles[timing.date]).is_some()
            || stamps(**timing).flatten().all(|stamp| stamp.offset.is_some() && timing.counting.is_none())
    };
    let zoned: Vec<&Timing> = main.iter().filter(states_zone).collect();
    let is_regular = |blocks: &Vec<Block>| {
        let title = |block: &Block| &layout.titles[block.timing.date];
        blocks.iter().all(|block| block.columns.len() == blocks[0].columns.len())
            || blocks.iter().all(|block| title(block) == title(&blocks[0]))
    };
    let chosen = match (side_by_side(layout, &main).filter(is_regular), &zoned[..]) {
        _ if are_alike => first,
        (Some(blocks), _) => return Ok(blocks),
        (None, [only]) => **only,
        (None, _) => {
            return Err(Error::TimeColumn(words::all(main.iter().map(|timing| timing.choice(layout).label))));
        }
    };
    if !are_alike || main.len() < found.len() {
        remarks
            .push(format!("Several columns hold times. Those in {} were used.", chosen.choice(layout).label));
    }
    Ok(vec![whole(layout, chosen, found)])
}

fn named(layout: &Layout, wanted: &[String], found: &[Timing]) -> Result<Vec<Block>, String> {
    let column_of = |wanted: &String| {
        let by_title =
            layout.titles.iter().position(|title| title.to_lowercase() == wanted.trim().to_lowercase());
        let by_number =
            wanted.trim().parse::<usize>().ok().filter(|number| (1..=layout.titles.len()).contains(number));
        by_number
            .map(|number| number - 1)
            .or(by_title)
            .ok_or(format!("There is no column {}.", words::quoted(wanted)))
    };
    let columns: Vec<usize> = wanted.iter().map(column_of).collect::<Result<_, _>>()?;
    // Naming the date is enough to get its clock too.
    let mut chosen: Vec<Timing> =
        found.iter().filter(|timing| columns.contains(&timing.date)).copied().collect();
    if !columns.iter().all(|column| chosen.iter().any(|timing| timing.columns().contains(column))) {
        chosen = timings(layout, &columns, true);
    }
    match &chosen[..] {
        [] => {
            let cell = layout.filled(columns[0]).next().unwrap_or_default();
            Err(format!(
                "Column {} holds no dates. The first cell tried was {}.",
                columns[0] + 1,
                words::quoted(cell)
            ))
        }
        [only] => Ok(vec![whole(layout, *only, found)]),
        several => {
            side_by_side(layout, several).ok_or("Each time column needs values to its right.".to_owned())
        }
    }
}

fn whole(layout: &Layout, timing: Timing, others: &[Timing]) -> Block {
    let of_times: Vec<usize> = others.iter().chain([&timing]).flat_map(Timing::columns).collect();
    Block { timing, columns: (0..layout.titles.len()).filter(|column| !of_times.contains(column)).collect() }
}

/// `None` unless every time has values to its right, and no value stands before the first.
fn side_by_side(layout: &Layout, timings: &[Timing]) -> Option<Vec<Block>> {
    let start = |timing: &Timing| timing.columns().into_iter().min().unwrap_or(0);
    let has_numbers = |columns: &[usize]| columns.iter().any(|column| holds_numbers(layout, *column));
    if timings.len() < 2 || has_numbers(&Vec::from_iter(0..start(&timings[0]))) {
        return None;
    }
    let block = |(index, timing): (usize, &Timing)| {
        let end = timings.get(index + 1).map_or(layout.titles.len(), start);
        let columns: Vec<usize> =
            (start(timing)..end).filter(|column| !timing.columns().contains(column)).collect();
        has_numbers(&columns).then_some(Block { timing: *timing, columns })
    };
    timings.iter().enumerate().map(block).collect()
}
