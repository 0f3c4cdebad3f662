//! Where in the run the user is. The chart, its cursor, the ladder, Activity and the Why card all read this one place.

use std::ops::Range;

use leptos::prelude::*;

use crate::design::Outcome;
use crate::sim::Direction;

const SHORTEST_VIEW: usize = 20;

/// In minutes since the run began.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub pinned: RwSignal<Option<usize>>,
    /// The minute under the pointer.
    pub hover: RwSignal<Option<usize>>,
    /// `None` while the whole run is in view.
    pub zoom: RwSignal<Option<Range<usize>>>,
    /// The start of the incident whose card is shown.
    pub incident: RwSignal<Option<usize>>,
}

impl Position {
    /// The minute that the user has pinned, or else points at, or else the incident or the first action that is in view.
    pub fn explained(self, outcome: &Outcome) -> usize {
        let first_of_note = || {
            let view = self.zoom.get().unwrap_or(0..outcome.minutes());
            let in_view = || outcome.trace.events.iter().filter(|event| view.contains(&event.at));
            let scale_out = in_view().find(|event| event.is_activity() && event.direction == Direction::Out);
            let incident = self.incident.get().filter(|t| view.contains(t));
            incident.unwrap_or_else(|| scale_out.or(in_view().next()).map_or(view.start, |event| event.at))
        };
        self.pinned
            .get()
            .or_else(|| self.hover.get())
            .unwrap_or_else(first_of_note)
            .min(outcome.minutes() - 1)
    }

    /// The view follows if the minute is outside it. The run has so many `minutes`.
    pub fn pin(self, t: usize, minutes: usize) {
        self.pinned.set(Some(t.min(minutes - 1)));
        if let Some(view) = self.zoom.get_untracked().filter(|view| !view.contains(&t)) {
            self.look_at(t, view.len(), minutes);
        }
    }

    pub fn look_at(self, middle: usize, length: usize, minutes: usize) {
        let length = length.max(SHORTEST_VIEW).min(minutes);
        let start = middle.saturating_sub(length / 2).min(minutes - length);
        self.show(start..start + length);
        self.zoom.maybe_update(|zoom| zoom.take_if(|_| length == minutes).is_some());
    }

    /// A pin that falls outside is let go, so that nothing explains a minute that is out of sight.
    pub fn show(self, view: Range<usize>) {
        self.pinned.maybe_update(|pinned| pinned.take_if(|t| !view.contains(t)).is_some());
        self.zoom.set(Some(view));
    }

    pub fn reset(self) {
        self.pinned.set(None);
        self.zoom.set(None);
    }
}
