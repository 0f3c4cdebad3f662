//! From data to pixels and back: axes, ticks and decimation.

use std::ops::Range;

use crate::time::{self, DAY, HOUR, Minute, WEEK, Zone};

/// Minutes of the run along the width.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub minutes: Range<usize>,
    pub left: f64,
    pub right: f64,
    pub ratio: f64,
}

impl Axis {
    /// Where minute `t` starts, held inside the axis.
    pub fn x(&self, t: usize) -> f64 {
        let share = (t as f64 - self.minutes.start as f64) / self.minutes.len() as f64;
        self.left + share.clamp(0.0, 1.0) * (self.right - self.left)
    }

    pub fn minute_at(&self, x: f64) -> usize {
        let share = (x - self.left) / (self.right - self.left);
        (self.minutes.start + (share * self.minutes.len() as f64) as usize).min(self.minutes.end - 1)
    }

    /// The minutes behind each column of device pixels. A column is never less than a minute.
    pub fn columns(&self) -> impl Iterator<Item = Range<usize>> {
        let (start, length) = (self.minutes.start, self.minutes.len());
        let count = (((self.right - self.left) * self.ratio) as usize).clamp(1, length.max(1));
        let edge = move |column: usize| start + (column as u64 * length as u64 / count as u64) as usize;
        (0..count).map(move |column| edge(column)..edge(column + 1))
    }

    /// Each tick's minute and label, and whether it begins a day. `origin` is the time of minute 0.
    pub fn ticks(&self, origin: Minute, zone: &Zone) -> Vec<(usize, String, bool)> {
        let most = ((self.right - self.left) / 82.0).max(2.0);
        let steps = [
            1,
            5,
            10,
            15,
            30,
            HOUR,
            2 * HOUR,
            3 * HOUR,
            6 * HOUR,
            12 * HOUR,
            DAY,
            2 * DAY,
            WEEK,
            2 * WEEK,
            4 * WEEK,
            8 * WEEK,
            16 * WEEK,
        ];
        let step = steps
            .into_iter()
            .find(|step| self.minutes.len() as f64 / *step as f64 <= most)
            .unwrap_or(32 * WEEK);
        let (first, last) = (origin + self.minutes.start as i64, origin + self.minutes.end as i64);
        let walls = (0..)
            .map(|count| time::week_start(zone.wall(first)) + count * step)
            .skip_while(|wall| *wall < zone.wall(first));
        let ticks = walls.take_while(|wall| *wall < zone.wall(last)).enumerate().map(|(index, wall)| {
            let (at, new_day) = (zone.instant(wall), wall % DAY == 0);
            let pattern = match (new_day, index) {
                (true, _) if step >= WEEK => "%-d %b",
                (true, _) => "%a %-d %b",
                (false, 0) => "%a %H:%M",
                (false, _) => "%H:%M",
            };
            ((at - origin).max(0) as usize, zone.format(at, pattern), new_day)
        });
        ticks.collect()
    }
}

/// Values up the height of a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub top: f64,
    pub bottom: f64,
    pub low: f64,
    pub high: f64,
    /// For a ladder that starts here: each doubling takes the same height, and so does the way from 0 to it.
    pub first_rung: Option<f64>,
}

impl Scale {
    fn warp(&self, value: f64) -> f64 {
        self.first_rung
            .map_or(value, |first| if value > first { 1.0 + (value / first).log2() } else { value / first })
    }

    /// Held inside the panel.
    pub fn y(&self, value: f64) -> f64 {
        let share = (self.warp(value) - self.low) / (self.warp(self.high) - self.low);
        self.bottom - share.clamp(0.0, 1.0) * (self.bottom - self.top)
    }

    pub fn value_at(&self, y: f64) -> f64 {
        let warped = self.low
            + ((self.bottom - y) / (self.bottom - self.top)).clamp(0.0, 1.0)
                * (self.warp(self.high) - self.low);
        self.first_rung
            .map_or(warped, |first| if warped > 1.0 { first * (warped - 1.0).exp2() } else { warped * first })
    }
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let power = 10f64.powf(size.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= size).unwrap_or(10.0 * power)
}

/// "12k" and "3.5M", to fit beside an axis.
pub fn short(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, suffix) = units.into_iter().find(|(size, _)| value.abs() >= *size).unwrap_or((1.0, ""));
    format!("{}{suffix}", crate::words::number(value / size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(minutes: Range<usize>) -> Axis {
        Axis { minutes, left: 40.0, right: 840.0, ratio: 2.0 }
    }

    #[test]
    fn columns_cover_every_minute_once() {
        for minutes in [0..525_600, 100..160] {
            let columns: Vec<_> = axis(minutes.clone()).columns().collect();
            assert_eq!(columns.len(), minutes.len().min(1600));
            assert!(columns.into_iter().flatten().eq(minutes));
        }
    }

    #[test]
    fn pixels_map_back_to_data() {
        assert_eq!(
            (axis(100..200).x(150), axis(100..200).minute_at(441.0), axis(100..200).minute_at(-5.0)),
            (440.0, 150, 100)
        );
        let ladder = Scale { top: 0.0, bottom: 100.0, low: 0.0, high: 16.0, first_rung: Some(1.0) };
        assert_eq!([0.5, 1.0, 4.0, 16.0].map(|size| ladder.y(size).round()), [90.0, 80.0, 40.0, 0.0]);
        assert_eq!(ladder.value_at(20.0), 8.0);
    }

    #[test]
    fn ticks_fall_on_the_local_clock() {
        let ticks = axis(0..2880).ticks(time::at("2027-01-04"), &Zone::or_utc("Asia/Kolkata"));
        assert_eq!(
            (&ticks[0], &ticks[3]),
            (&(30, "Mon 06:00".to_owned(), false), &(1110, "Tue 5 Jan".to_owned(), true))
        );
    }
}
