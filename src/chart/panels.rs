//! The marks of each kind of panel. Each adds itself below the last.

use std::ops::Range;

use super::curves::Spread;
use super::scale::{Scale, round_step, short};
use super::{Ink, LANE, Mark, Panel, Plot, Spot, Stack, Subject, TIME_LABELS, TITLE, Text};
use crate::numbers::extremes;
use crate::sim::Direction;
use crate::sim::overlay::{Guide, Lane, Tone};
use crate::time::{Minute, Zone};
use crate::words;
use crate::workload::Watched;

/// More than this many markers would only make a smear.
const MOST_MARKERS: usize = 200;

pub(super) fn ink_of(direction: Direction) -> Ink {
    if direction == Direction::In { Ink::In } else { Ink::Out }
}

/// Near enough for deciding whether a label fits.
pub(super) fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * 6.3
}

impl Stack {
    pub(super) fn text(&mut self, at: (f64, f64), text: &str, ink: Ink, style: Text) {
        self.marks.push(Mark::Text { at, text: text.to_owned(), ink, style });
    }

    pub(super) fn band(&mut self, minutes: Range<usize>, (top, bottom): (f64, f64), ink: Ink, alpha: f64) {
        let left = self.axis.x(minutes.start);
        self.marks.push(Mark::Box {
            from: (left, top),
            to: (self.axis.x(minutes.end).max(left + 1.0), bottom),
            ink,
            alpha,
        });
    }

    /// Spans in view, with those that fall within a pixel of each other joined.
    pub(super) fn visible(&self, spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let (view, mut joined) = (&self.axis.minutes, Vec::<Range<usize>>::new());
        let pixel = (view.len() as f64 / (self.axis.right - self.axis.left)) as usize;
        for span in spans.filter(|span| span.start < view.end && span.end > view.start && !span.is_empty()) {
            match joined.last_mut() {
                Some(last) if span.start < last.end + pixel => last.end = last.end.max(span.end),
                _ => joined.push(span),
            }
        }
        joined
    }

    pub(super) fn lane(&mut self, lane: &Lane) {
        if !lane.title.is_empty() {
            self.text((self.axis.left, self.height + 7.0), &lane.title, Ink::Text, Text::Left);
            let mut x = self.axis.right;
            for (name, tone) in lane.legend.iter().rev() {
                x -= width_of(name) + 24.0;
                if x < self.axis.left + width_of(&lane.title) {
                    break;
                }
                self.text((x + 18.0, self.height + 7.0), name, Ink::Muted, Text::Left);
                self.marks.push(Mark::Box {
                    from: (x + 6.0, self.height + 3.0),
                    to: (x + 14.0, self.height + 11.0),
                    ink: Ink::Tone(*tone),
                    alpha: 1.0,
                });
            }
            self.height += 15.0;
        }
        let (top, thickness) = (self.height, if lane.title.is_empty() { LANE - 2.0 } else { 8.0 });
        self.band(self.axis.minutes.clone(), (top, top + thickness), Ink::Grid, 0.5);
        for (kind, (name, tone)) in lane.legend.iter().enumerate() {
            for span in self.visible(
                lane.segments
                    .iter()
                    .filter(|segment| segment.kind == kind)
                    .map(|segment| segment.minutes.clone()),
            ) {
                let (left, room) = (self.axis.x(span.start), self.axis.x(span.end) - self.axis.x(span.start));
                // Warm-up lies over cooldown, so it takes the lower half. Missing data is a thin line.
                let inset = match tone {
                    Tone::Series(1) if !lane.title.is_empty() => (4.0, 0.0),
                    Tone::Absent if !lane.title.is_empty() => (3.0, 3.0),
                    _ => (0.0, 0.0),
                };
                self.band(
                    span,
                    (top + inset.0, top + thickness - inset.1),
                    Ink::Tone(*tone),
                    if lane.title.is_empty() && *tone != Tone::Quiet { 0.35 } else { 1.0 },
                );
                let fits = ((room - 12.0) / 6.3) as usize;
                if lane.title.is_empty() && fits >= name.chars().count().min(5) {
                    let label = if name.chars().count() > fits {
                        name.chars().take(fits - 1).chain(['…']).collect()
                    } else {
                        name.clone()
                    };
                    self.text((left + 6.0, top + thickness / 2.0), &label, Ink::Text, Text::Left);
                }
            }
        }
        self.height += thickness + 3.0;
    }

    /// The title, the grid and its labels.
    pub(super) fn frame(&mut self, title: (&str, &str), subject: Subject, scale: Scale, ticks: &[f64]) {
        self.text((self.axis.left, scale.top - 12.0), title.0, Ink::Text, Text::Bold);
        let aside = self.axis.left + width_of(title.0) * 1.12 + 8.0;
        // The reading under the cursor stands on the right. Of a key, the parts that fit are shown.
        let room = self.axis.right
            - aside
            - if matches!(subject, Subject::Capacity | Subject::Traffic) { 170.0 } else { 70.0 };
        let mut parts: Vec<&str> = title.1.split(" · ").collect();
        while !parts.is_empty() && width_of(&parts.join(" · ")) * 0.9 > room {
            parts.pop();
        }
        self.text((aside, scale.top - 12.0), &parts.join(" · "), Ink::Muted, Text::Left);
        for tick in ticks {
            self.marks.push(Mark::Line {
                points: vec![(self.axis.left, scale.y(*tick)), (self.axis.right, scale.y(*tick))],
                ink: Ink::Grid,
                width: 1.0,
            });
            self.text((self.axis.left - 8.0, scale.y(*tick)), &short(*tick), Ink::Muted, Text::Right);
        }
        self.panels.push(Panel { subject, scale });
        self.height = scale.bottom;
    }

    pub(super) fn linear(
        &self,
        height: f64,
        (low, high): (f64, f64),
        smallest_step: f64,
    ) -> (Scale, Vec<f64>) {
        let step = round_step((high - low) / if height > 110.0 { 5.0 } else { 3.0 }).max(smallest_step);
        let (first, last) = ((low / step).floor(), (high / step).ceil().max(1.0));
        let scale = Scale {
            top: self.height + TITLE,
            bottom: self.height + TITLE + height,
            low: first * step,
            high: last * step,
            first_rung: None,
        };
        (scale, (first as i64..=last as i64).map(|count| count as f64 * step).collect())
    }

    pub(super) fn metric(&mut self, plot: &Plot, metric: &Watched, track: usize, height: f64) {
        let trace = &plot.outcome.trace;
        let guides: Vec<&Guide> = plot
            .guides
            .iter()
            .filter(|guide| guide.key.same(&metric.key) && guide.divided == metric.divided)
            .collect();
        let columns = match metric.divided {
            true => self.columns_by(|minutes| {
                Spread::of(
                    &minutes
                        .map(|t| trace.values[track][t] / f64::from(trace.sizes[t].max(1)))
                        .collect::<Vec<_>>(),
                )
            }),
            false => self.columns_of(&trace.values[track]),
        };
        let marked = guides
            .iter()
            .flat_map(|guide| [guide.band.0, guide.band.1])
            .filter(|edge| edge.is_finite())
            .map(|edge| edge * 1.15);
        let shown: Vec<f64> = columns
            .iter()
            .filter_map(|(_, spread)| *spread)
            .flat_map(|spread| [spread.low, spread.high])
            .chain(marked)
            .chain([0.0])
            .collect();
        let (scale, ticks) = match metric.unit {
            "%" => self.linear(height, (0.0, 100.0), 50.0),
            _ => self.linear(
                height,
                extremes(&shown).filter(|(low, high)| low < high).unwrap_or((0.0, 1.0)),
                0.0,
            ),
        };
        let per_unit =
            if metric.divided { format!("per {}", plot.outcome.policy.unit()) } else { String::new() };
        let aside = [metric.unit, &per_unit, &metric.filter].join(" ");
        self.frame((&words::capitalised(&metric.label), aside.trim()), Subject::Metric(track), scale, &ticks);
        self.guide_marks(&guides, &scale);
        self.curve(&columns, &scale);
        self.guide_labels(&guides, metric, &scale);
    }

    pub(super) fn raw(&mut self, plot: &Plot, index: usize, height: f64) {
        let columns = self.columns_of(&plot.raw[index].values);
        let ranges = columns.iter().filter_map(|(_, spread)| *spread);
        let (low, high) =
            ranges.fold((0.0, 0.0), |all: (f64, f64), own| (all.0.min(own.low), all.1.max(own.high)));
        let (scale, ticks) = self.linear(height, if low < high { (low, high) } else { (0.0, 1.0) }, 0.0);
        let title = format!("Recorded: {}", words::quoted(&plot.raw[index].name));
        self.frame((&title, ""), Subject::Raw(index), scale, &ticks);
        self.curve(&columns, &scale);
    }

    /// Slanted lines over each span, which is made wide enough to show them.
    fn hatch(&mut self, spans: &[Range<usize>], scale: &Scale) {
        const SPACING: f64 = 7.0;
        let mut covered = self.axis.left;
        for span in self.visible(spans.iter().cloned()) {
            let left = self.axis.x(span.start).max(covered);
            let right = self.axis.x(span.end).max(self.axis.x(span.start) + 4.0);
            if right - left < 1.0 {
                continue;
            }
            covered = right;
            // Each line has one sum of x and y. They lie on one grid, so that neighbouring spans join up.
            let sums =
                ((left + scale.top) / SPACING).ceil() as i64..=((right + scale.bottom) / SPACING) as i64;
            for sum in sums.map(|step| step as f64 * SPACING) {
                let (from, to) = (left.max(sum - scale.bottom), right.min(sum - scale.top));
                self.marks.push(Mark::Line {
                    points: vec![(from, sum - from), (to, sum - to)],
                    ink: Ink::Bad,
                    width: 1.0,
                });
            }
        }
    }

    pub(super) fn overload_bands(&mut self, plot: &Plot, scale: &Scale) {
        for span in self.visible(plot.overloads.iter().cloned()) {
            // A stripe for each of hundreds would hide the curves.
            if !self.is_dense() {
                self.band(span.clone(), (scale.top, scale.bottom), Ink::Bad, 0.3);
            }
            self.band(span, (scale.bottom - 4.0, scale.bottom), Ink::Bad, 1.0);
        }
    }

    /// A line of its own, since the names may be long.
    fn key_of_others(&mut self, plot: &Plot) {
        let (mut x, y) = (self.axis.left, self.height + 12.0);
        for (index, (name, _)) in plot.others.iter().enumerate() {
            self.marks.push(Mark::Line {
                points: vec![(x, y), (x + 16.0, y)],
                ink: Ink::Tone(Tone::Series(index)),
                width: 2.0,
            });
            self.text((x + 21.0, y), name, Ink::Text, Text::Left);
            x += width_of(name) + 40.0;
        }
        self.height += if plot.others.is_empty() { 0.0 } else { 18.0 };
    }

    pub(super) fn capacity(&mut self, plot: &Plot, height: f64) {
        let outcome = &plot.outcome;
        let sizes = self.columns_of(&outcome.trace.sizes);
        let others: Vec<_> =
            plot.others.iter().map(|(_, other)| self.columns_of(&other.trace.sizes)).collect();
        self.key_of_others(plot);
        let actual = if plot.actual.is_empty() { Vec::new() } else { self.columns_of(&plot.actual) };
        let mut demand = outcome
            .workload
            .demand
            .as_ref()
            .filter(|_| plot.traffic.is_none())
            .map(|demand| self.columns_of(demand))
            .unwrap_or_default();
        demand.iter_mut().filter_map(|(_, range)| range.as_mut()).for_each(|spread| spread.low = spread.high);
        let highest = sizes
            .iter()
            .chain(others.iter().flatten())
            .chain(&actual)
            .chain(&demand)
            .filter_map(|(_, range)| *range)
            .fold(1.0, |most, spread| spread.high.max(most));
        let (mut scale, mut ticks) = self.linear(height, (0.0, (highest * 1.1).min(1e9)), 1.0);
        if let Some(rungs) = outcome.usage.sizes.rungs().map(|rungs| rungs.map(|rung| rung as f64)) {
            (scale.first_rung, scale.high, ticks) =
                (Some(rungs[0]), highest.clamp(rungs[4], rungs[4] * 8.0) * 1.4, rungs.into());
        }
        let own = format!("blue line: {}{}", plot.name, if self.is_dense() { ", as a mean" } else { "" });
        let key = [
            (own.as_str(), true),
            ("shaded: its range", self.is_dense()),
            ("dotted: what happened", !actual.is_empty()),
            ("grey: needed", !demand.is_empty()),
            ("red: overloaded", !plot.overloads.is_empty()),
            ("hatched: recorded at 100%", !plot.pinned.is_empty()),
        ];
        let key: Vec<&str> = key.iter().filter(|(_, shown)| *shown).map(|(words, _)| *words).collect();
        self.frame((plot.capacity_title(), &key.join(" · ")), Subject::Capacity, scale, &ticks);

        if !self.is_dense() {
            self.fill_under(self.strokes(&sizes, &scale), &scale, Ink::Accent, 0.08);
        }
        self.fill_under(self.strokes(&demand, &scale), &scale, Ink::Muted, 0.25);
        self.overload_bands(plot, &scale);
        self.hatch(&plot.pinned, &scale);
        self.line(&sizes, &scale, Ink::Accent, 2.0);
        for (index, other) in others.iter().enumerate() {
            self.line(other, &scale, Ink::Tone(Tone::Series(index)), 1.3);
        }
        for points in self.strokes(&self.means_if_dense(&actual), &scale) {
            self.dotted(&points);
        }

        let in_view: Vec<_> = outcome
            .trace
            .activities()
            .filter(|event| self.axis.minutes.contains(&event.at))
            .take(MOST_MARKERS + 1)
            .collect();
        for event in in_view.iter().filter(|_| in_view.len() <= MOST_MARKERS) {
            let (x, y) = (self.axis.x(event.at), scale.y(event.from.max(event.to) as f64) - 8.0);
            let tip = if event.direction == Direction::Out { -3.5 } else { 3.5 };
            self.marks.push(Mark::Area {
                points: vec![(x, y + tip), (x - 4.0, y - tip), (x + 4.0, y - tip)],
                ink: ink_of(event.direction),
                alpha: 1.0,
            });
            self.spots.push(Spot { by: outcome.author(event.by), x: Some(x), y });
        }
    }

    pub(super) fn time_labels(&mut self, origin: Minute, zone: &Zone) {
        for (t, label, new_day) in self.axis.ticks(origin, zone) {
            let x = self.axis.x(t);
            self.marks.push(Mark::Line {
                points: vec![(x, self.height), (x, self.height + 5.0)],
                ink: Ink::Muted,
                width: 1.0,
            });
            if x + width_of(&label) < self.axis.right + 8.0 {
                let (ink, style) = if new_day { (Ink::Text, Text::Bold) } else { (Ink::Muted, Text::Left) };
                self.text((x, self.height + 15.0), &label, ink, style);
            }
        }
        self.height += TIME_LABELS;
    }
}
