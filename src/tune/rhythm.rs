//! Finds the weekly rhythm of a load, and the scheduled minimums that would be ahead of it.

use std::ops::Range;

use crate::design::{Design, Edit, Policy};
use crate::time::{DAY, Days, TimeOfDay, Weekly, Zone};
use crate::words;
use crate::workload::Workload;

const SLOT: i64 = 30;
const SLOTS: usize = (DAY / SLOT) as usize;
/// Fewer days show no rhythm.
const LEAST_DAYS: usize = 3;
/// The longer one is also ahead of a load that comes an hour early.
const LEADS: [i64; 2] = [30, 90];
/// By then the rules have caught up.
const SHORT_MINUTES: i64 = 120;

/// A minimum that holds during a weekly window.
#[derive(Clone, PartialEq)]
pub struct Floor {
    pub size: i64,
    window: Weekly,
    zone: Zone,
}

impl Floor {
    pub fn edits(&self, policy: &Policy) -> Vec<Edit> {
        policy.keeping_at_least("Ahead of the peak", self.size, self.window, self.zone.name())
    }

    pub fn words(&self, unit: &str) -> String {
        format!("{}, {} in {}", words::count(self.size, unit), self.window, self.zone.city())
    }
}

pub fn floors(design: &Design, workload: &Workload, seen: &[Range<usize>]) -> Vec<Floor> {
    let (zone, policy) = (design.load.clock(), design.policy());
    let (lowest, highest) = policy.extent();
    let ladder = design.usage().sizes;
    let mut floors = Vec::new();
    for days in [Days::WEEKDAYS, Days::EVERY] {
        let Some(usual) = usual_day(workload, seen, &zone, days) else { continue };
        let peak = usual.iter().copied().fold(0.0, f64::max);
        for share in [0.3, 0.6, 1.0, 1.3] {
            let size = ladder.at_least((peak * share).ceil() as i64).min(highest);
            let Some((first, count)) = longest_above(&usual, (ladder.below(size) as f64).min(peak * 0.8))
            else {
                continue;
            };
            for (lead, lasts) in LEADS.into_iter().flat_map(|lead| [(lead, SHORT_MINUTES), (lead, DAY)]) {
                let length = (lead + lasts.min(count * SLOT)).min(DAY - SLOT) as u16;
                let window =
                    Weekly { days, start: TimeOfDay::from_minutes(first * SLOT), length: Some(length) }
                        .shifted(-lead);
                let floor = Floor { size, window, zone: zone.clone() };
                if size > lowest && !floors.contains(&floor) {
                    floors.push(floor);
                }
            }
        }
    }
    floors.retain(|floor| policy.has_room_for(floor.window, &zone, workload.span));
    floors
}

/// For each half hour, the need that three in four of the `days` reach. `None` if there are too few of them.
fn usual_day(workload: &Workload, seen: &[Range<usize>], zone: &Zone, days: Days) -> Option<Vec<f64>> {
    let demand = workload.demand.as_ref()?;
    let mut needs: Vec<Vec<f32>> = vec![Vec::new(); SLOTS];
    let mut has_weekend = false;
    for part in seen {
        let to_slot = (-zone.wall(workload.span.start + part.start as i64)).rem_euclid(SLOT) as usize;
        for start in part.clone().skip(to_slot).step_by(SLOT as usize) {
            let wall = zone.wall(workload.span.start + start as i64);
            has_weekend |= Days::WEEKEND.has(Days::day_at(wall));
            if days.has(Days::day_at(wall)) {
                let minutes = &demand[start..part.end.min(start + SLOT as usize)];
                needs[(wall.rem_euclid(DAY) / SLOT) as usize]
                    .push(minutes.iter().copied().fold(0.0, f32::max));
            }
        }
    }
    let usual = |mut needs: Vec<f32>| {
        needs.sort_by(f32::total_cmp);
        (needs.len() >= LEAST_DAYS).then(|| f64::from(needs[needs.len() / 4]))
    };
    needs.into_iter().map(usual).collect::<Option<_>>().filter(|_| has_weekend || days == Days::WEEKDAYS)
}

/// The first slot and the length of the longest stretch above `level`, unless the whole day is.
fn longest_above(usual: &[f64], level: f64) -> Option<(i64, i64)> {
    let is_above = |slot: usize| usual[slot % SLOTS] > level;
    let starts = (0..SLOTS).filter(|slot| is_above(*slot) && !is_above(slot + SLOTS - 1));
    let stretch = |first: usize| (first as i64, (first..).take_while(|slot| is_above(*slot)).count() as i64);
    starts.map(stretch).max_by_key(|(_, count)| *count)
}
