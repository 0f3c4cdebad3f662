//! Thresholds and bands on a metric's panel, with their labels and the handles that move them.

use super::panels::{ink_of, width_of};
use super::scale::{Scale, round_step};
use super::{Ink, Mark, Spot, Stack, Text};
use crate::numbers::tidy;
use crate::sim::Direction;
use crate::sim::overlay::{Grip, Guide};
use crate::workload::Watched;

/// The side of a handle, which is the least that a finger can hit.
const KNOB: f64 = 24.0;
const LABEL_HEIGHT: f64 = 12.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    /// Conditions that have the same threshold share one line, and move together.
    pub grips: Vec<Grip>,
    pub name: String,
    /// Its value with its unit.
    pub text: String,
    pub direction: Direction,
    /// Its middle.
    pub at: (f64, f64),
    pub scale: Scale,
    pub is_percent: bool,
}

impl Handle {
    /// The least that it moves by.
    pub fn step(&self) -> f64 {
        if self.is_percent { 1.0 } else { round_step((self.scale.high - self.scale.low) / 200.0) }
    }

    pub fn snapped(&self, value: f64) -> f64 {
        (value / self.step()).round() * self.step()
    }

    /// Within what the metric can be.
    pub fn bounded(&self, value: f64) -> f64 {
        let value = tidy(value).max(self.scale.low.min(0.0));
        if self.is_percent { value.min(100.0) } else { value }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    left: f64,
    right: f64,
    middle: f64,
    height: f64,
}

impl Frame {
    fn meets(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && (self.middle - other.middle).abs() < (self.height + other.height) / 2.0
    }
}

fn is_drawn_alike(one: &Guide, other: &Guide) -> bool {
    (one.band, one.line, one.direction) == (other.band, other.line, other.direction)
}

fn distinct<'a>(guides: &[&'a Guide]) -> Vec<&'a Guide> {
    let firsts = guides
        .iter()
        .enumerate()
        .filter(|(index, guide)| !guides[..*index].iter().any(|other| is_drawn_alike(guide, other)));
    firsts.map(|(_, guide)| *guide).collect()
}

/// The conditions that a line is for, in brackets. Nothing if it is for all that have a line on the panel.
fn owners(own: &[&Guide], all: &[&Guide]) -> String {
    let mut names: Vec<&str> = own.iter().map(|guide| guide.owner.as_str()).collect();
    names.dedup();
    match names[..] {
        _ if all.iter().all(|guide| names.contains(&guide.owner.as_str())) => String::new(),
        [only] => format!(" ({only})"),
        _ => format!(" ({} conditions)", names.len()),
    }
}

impl Stack {
    pub(super) fn guide_marks(&mut self, guides: &[&Guide], scale: &Scale) {
        self.spots.extend(
            guides.iter().filter_map(|guide| Some(Spot { by: guide.by, x: None, y: scale.y(guide.line?) })),
        );
        for guide in distinct(guides) {
            let ink = ink_of(guide.direction);
            if guide.band.0 < guide.band.1 {
                self.band(
                    self.axis.minutes.clone(),
                    (scale.y(guide.band.1), scale.y(guide.band.0)),
                    ink,
                    0.07 + 0.25 * guide.strength,
                );
            }
            if let Some(y) = guide.line.map(|line| scale.y(line)) {
                let starts =
                    (self.axis.left as usize..self.axis.right as usize - 4).step_by(7).map(|x| x as f64);
                self.marks.extend(starts.map(|x| Mark::Box {
                    from: (x, y - 0.5),
                    to: (x + 4.0, y + 0.5),
                    ink,
                    alpha: 1.0,
                }));
            }
        }
    }

    /// Handles and labels stand on the right. One that would cover another moves inwards, and is left out if
    /// there is no room.
    pub(super) fn guide_labels(&mut self, guides: &[&Guide], metric: &Watched, scale: &Scale) {
        let (mut taken, mut labels) = (Vec::new(), Vec::new());
        for guide in distinct(guides) {
            let alike: Vec<&Guide> =
                guides.iter().copied().filter(|other| is_drawn_alike(guide, other)).collect();
            let owners = owners(&alike, guides);
            let label = format!("{}{owners}", guide.label);
            let grips: Vec<Grip> = alike.iter().filter_map(|other| other.grip.clone()).collect();
            let Some(value) = grips.first().map(|grip| grip.at).or(guide.line) else {
                labels.push((guide, label));
                continue;
            };
            // A threshold's label stands right beside its handle, so that it is not taken for another's.
            let (y, width) = (scale.y(value), width_of(&label) + 6.0);
            let with_label =
                guide.line.and_then(|_| self.free_frame(&mut taken, (width + KNOB, KNOB + 4.0), y));
            if let Some(frame) = with_label {
                let middle = (y + if guide.direction == Direction::In { 9.0 } else { -8.0 })
                    .clamp(scale.top + 6.0, scale.bottom - 6.0);
                self.guide_label(
                    Frame { left: frame.left, right: frame.left + width, middle, height: LABEL_HEIGHT },
                    &label,
                    guide.direction,
                );
            }
            let way = if guide.direction == Direction::In { "in" } else { "out" };
            let what = if guide.line.is_some() {
                format!("Scale-{way} line")
            } else {
                format!("Edge of the band {label}")
            };
            let frame = with_label
                .or_else(|| self.free_frame(&mut taken, (KNOB, KNOB), y))
                .filter(|_| !grips.is_empty());
            self.handles.extend(frame.map(|frame| Handle {
                grips,
                name: format!("{what} on {}{owners}", metric.label),
                text: metric.amount(value),
                direction: guide.direction,
                at: (frame.right - KNOB / 2.0, y),
                scale: *scale,
                is_percent: metric.unit == "%",
            }));
            labels.extend(guide.line.is_none().then_some((guide, label)));
        }
        for (band, label) in labels {
            let y = scale
                .y(band.band.0)
                .midpoint(scale.y(band.band.1))
                .clamp(scale.top + 6.0, scale.bottom - 6.0);
            if let Some(frame) = self.free_frame(&mut taken, (width_of(&label) + 6.0, LABEL_HEIGHT), y) {
                self.guide_label(frame, &label, band.direction);
            }
        }
    }

    fn guide_label(&mut self, frame: Frame, label: &str, direction: Direction) {
        // The curve often runs just here.
        self.marks.push(Mark::Box {
            from: (frame.left, frame.middle - frame.height / 2.0),
            to: (frame.right, frame.middle + frame.height / 2.0),
            ink: Ink::Paper,
            alpha: 0.8,
        });
        self.text((frame.left + 3.0, frame.middle), label, ink_of(direction), Text::Left);
        self.labels.push(frame);
    }

    /// The top and the bottom of each piece of an upright line at `x`, which crosses no title and no label.
    pub fn upright_line(&self, x: f64) -> Vec<(f64, f64)> {
        let mut crossed: Vec<&Frame> =
            self.labels.iter().filter(|label| (label.left..label.right).contains(&x)).collect();
        crossed.sort_by(|one, other| one.middle.total_cmp(&other.middle));
        let mut pieces = Vec::new();
        for Scale { mut top, bottom, .. } in self.panels.iter().map(|panel| panel.scale) {
            let within = top..bottom;
            for label in crossed.iter().filter(|label| within.contains(&label.middle)) {
                pieces.push((top, label.middle - label.height / 2.0));
                top = label.middle + label.height / 2.0;
            }
            pieces.push((top, bottom));
        }
        pieces.retain(|(top, bottom)| top < bottom);
        pieces
    }

    /// Takes the free place at this height that is nearest to the right.
    fn free_frame(&self, taken: &mut Vec<Frame>, (width, height): (f64, f64), middle: f64) -> Option<Frame> {
        let mut left = self.axis.right - width;
        while left >= self.axis.left {
            let frame = Frame { left, right: left + width, middle, height };
            match taken.iter().find(|other| other.meets(&frame)) {
                Some(other) => left = other.left - width - 1.0,
                None => {
                    taken.push(frame);
                    return Some(frame);
                }
            }
        }
        None
    }

    /// The one whose line passes under the pointer.
    pub fn handle_at(&self, y: f64) -> Option<&Handle> {
        let distance = |handle: &Handle| (handle.at.1 - y).abs();
        self.handles
            .iter()
            .filter(|handle| distance(handle) <= 4.0)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }
}
