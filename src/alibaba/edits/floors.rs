//! Scheduled minimums as tasks. Each task overwrites the group's minimum, so they must be written together.

use super::{Edit, New};
use crate::alibaba::{Group, TaskAction};
use crate::edit::floors::{DatedFloor, Floors, WeeklyFloor};
use crate::time::{Minute, Span, Weekly, YEAR, Zone};

/// After a weekly task has lowered the minimum during an event, it is raised again this much later.
const AFTERWARDS: i64 = 2;

impl Group {
    /// `None` if it has tasks of its own, which these would undo.
    pub fn keeping(&self, floors: &Floors, now: Minute) -> Option<Vec<Edit>> {
        if self.guesses_bounds() || self.tasks.iter().any(|task| task.enabled) {
            return None;
        }
        let (zone, weekly) = on_a_steady_clock(floors, now);
        let mut edits = Vec::new();
        for WeeklyFloor { size, window } in weekly.iter().copied() {
            let name = format!("peak-{:02}{:02}", window.start.hour(), window.start.minute());
            let end = window.shifted(window.length.map_or(60, i64::from));
            for (name, size, when) in
                [(name.clone(), size.min(self.maximum), window), (format!("{name}-end"), self.minimum, end)]
            {
                edits.push(New::Task {
                    name,
                    action: self.setting_minimum(size),
                    when,
                    zone: zone.name().to_owned(),
                });
            }
        }
        for event in floors.dated.iter().filter(|event| event.size > self.minimum) {
            let span = Span::new(floors.zone.instant(event.wall.start), floors.zone.instant(event.wall.end));
            let once = |(name, at, action): (&str, Minute, TaskAction)| New::Once {
                name: name.to_owned(),
                action,
                at,
                zone: floors.zone.name().to_owned(),
            };
            edits.extend(self.tasks_of_event(event, span, &weekly, &zone).into_iter().map(once));
        }
        Some(edits.into_iter().map(Edit::Add).collect())
    }

    fn tasks_of_event(
        &self,
        event: &DatedFloor,
        mut span: Span,
        weekly: &[WeeklyFloor],
        zone: &Zone,
    ) -> Vec<(&'static str, Minute, TaskAction)> {
        let around = Span::new(span.start - 1, span.end + 1);
        let windows: Vec<(Span, i64)> = weekly
            .iter()
            .flat_map(|floor| {
                floor.window.occurrences(zone, around).into_iter().map(|(span, _)| (span, floor.size))
            })
            .collect();
        let mut firings: Vec<Minute> =
            windows.iter().flat_map(|(window, _)| [window.start, window.end]).collect();
        firings.sort_unstable();
        // Of two tasks in one minute, only one runs.
        span.start -= if firings.contains(&span.start) { AFTERWARDS } else { 0 };
        span.end += if firings.contains(&span.end) { AFTERWARDS } else { 0 };
        let covered = windows.iter().filter(|(window, _)| window.overlap(span).is_some());
        let size = covered.map(|(_, size)| *size).fold(event.size, i64::max);
        let raises_maximum = event.maximum > self.maximum;
        let setting = |minimum: i64, maximum: i64| TaskAction::Set {
            minimum: Some(minimum),
            maximum: raises_maximum.then_some(maximum),
            desired: self.desired.map(|_| minimum),
        };
        let afterwards = windows
            .iter()
            .find(|(window, _)| window.contains(span.end))
            .map_or(self.minimum, |(_, size)| *size);
        let again = firings
            .into_iter()
            .filter(|at| span.contains(*at))
            .map(|at| ("event-again", at + AFTERWARDS, self.setting_minimum(size)));
        let (start, end) = (
            ("event", span.start, setting(size, event.maximum)),
            ("event-end", span.end, setting(afterwards, self.maximum)),
        );
        [start].into_iter().chain(again).chain([end]).collect()
    }
}

/// A task keeps its offset from UTC. Where the clocks change, the windows are written in UTC and cover both offsets.
fn on_a_steady_clock(floors: &Floors, now: Minute) -> (Zone, Vec<WeeklyFloor>) {
    let changes = floors.zone.changes(Span::lasting(now, YEAR));
    let offsets: Vec<i64> =
        changes.into_iter().map(|(at, _)| at).chain([now]).map(|at| floors.zone.offset_at(at)).collect();
    let (least, most) =
        (offsets.iter().copied().min().unwrap_or(0), offsets.iter().copied().max().unwrap_or(0));
    if least == most {
        return (floors.zone.clone(), floors.weekly.clone());
    }
    let widened = |floor: &WeeklyFloor| {
        let length = floor.window.length.map(|length| length + (most - least) as u16);
        WeeklyFloor { window: Weekly { length, ..floor.window.shifted(-most) }, ..*floor }
    };
    (Zone::utc(), floors.weekly.iter().map(widened).collect())
}
