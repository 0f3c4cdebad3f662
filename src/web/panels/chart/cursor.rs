//! The minute that is explained, and the part of the run that is in view.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;

use crate::design::{Design, Outcome};
use crate::sim::overlay::Explanation;
use crate::web::memo::Memo;
use crate::web::state::App;

const SHORTEST_VIEW: usize = 20;

#[derive(Clone, Copy)]
pub struct Cursor {
    pub(super) hover: RwSignal<Option<usize>>,
    /// The pinned minute, or else the one under the pointer, or else the first activity.
    pub explained: Memo<Option<usize>>,
    pub explanation: Memo<Option<Explanation>>,
    pub(super) zoom: RwSignal<Option<Range<usize>>>,
    pub(super) design: Memo<Option<Design>>,
    pub(super) shown: Memo<Option<Arc<Outcome>>>,
}

impl Cursor {
    /// `design` is the one whose run is `shown`.
    pub fn new(app: App, design: Memo<Option<Design>>, shown: Memo<Option<Arc<Outcome>>>) -> Self {
        let hover = RwSignal::new(None);
        let explained = Memo::new(move |_| {
            let outcome = shown.get()?;
            let first = || {
                outcome
                    .trace
                    .activities()
                    .find(|event| event.direction == crate::sim::Direction::Out)
                    .or(outcome.trace.events.first())
                    .map(|event| event.at)
            };
            Some(
                app.pinned
                    .get()
                    .or_else(|| hover.get())
                    .or_else(first)
                    .unwrap_or(0)
                    .min(outcome.minutes() - 1),
            )
        });
        let explanation = Memo::new(move |_| Some(shown.get()?.explain(explained.get()?, &app.zone())));
        Self { hover, explained, explanation, zoom: app.remembered.signal("zoom", None), design, shown }
    }

    /// To the next or previous action or refusal.
    pub fn step(self, app: App, forward: bool) {
        let (Some(outcome), Some(t)) = (self.shown.get_untracked(), self.explained.get_untracked()) else {
            return;
        };
        let mut starts = outcome.trace.events.iter().map(|event| event.at);
        self.pin(
            app,
            if forward { starts.find(|at| *at > t) } else { starts.rfind(|at| *at < t) }.unwrap_or(t),
            outcome.minutes(),
        );
    }

    /// The view follows if the minute is outside it.
    pub(super) fn pin(self, app: App, t: usize, minutes: usize) {
        app.pinned.set(Some(t.min(minutes - 1)));
        if let Some(view) = self.zoom.get_untracked().filter(|view| !view.contains(&t)) {
            self.look_at(t, view.len(), minutes);
        }
    }

    pub(super) fn look_at(self, middle: usize, length: usize, minutes: usize) {
        let length = length.max(SHORTEST_VIEW).min(minutes);
        let start = middle.saturating_sub(length / 2).min(minutes - length);
        self.zoom.set((length < minutes).then_some(start..start + length));
    }
}
