//! The minute that a chart explains.

use std::sync::Arc;

use leptos::prelude::*;

use crate::design::{Design, Outcome};
use crate::sim::overlay::Explanation;
use crate::time::DAY;
use crate::web::memo::Memo;
use crate::web::state::App;

#[derive(Clone, Copy)]
pub struct Cursor {
    /// The user's minute, or else the first activity in view.
    pub explained: Memo<Option<usize>>,
    pub explanation: Memo<Option<Explanation>>,
    pub(super) design: Memo<Option<Design>>,
    pub(super) shown: Memo<Option<Arc<Outcome>>>,
}

impl Cursor {
    /// `design` is the one whose run is `shown`.
    pub fn new(app: App, design: Memo<Option<Design>>, shown: Memo<Option<Arc<Outcome>>>) -> Self {
        let explained = Memo::new(move |_| shown.get().map(|outcome| app.position.explained(&outcome)));
        let explanation = Memo::new(move |_| Some(shown.get()?.explain(explained.get()?, &app.zone())));
        Self { explained, explanation, design, shown }
    }

    /// To the next or previous action or refusal.
    pub fn step(self, app: App, forward: bool) {
        let (Some(outcome), Some(t)) = (self.shown.get_untracked(), self.explained.get_untracked()) else {
            return;
        };
        let mut starts = outcome.trace.events.iter().map(|event| event.at);
        let next = if forward { starts.find(|at| *at > t) } else { starts.rfind(|at| *at < t) };
        app.position.pin(next.unwrap_or(t), outcome.minutes());
    }

    /// Shows the day that lies so many days from that of minute `t`, if the run has it.
    pub(super) fn show_day(self, app: App, t: usize, days_later: i64) {
        let (Some(outcome), zone) = (self.shown.get_untracked(), untrack(|| app.zone())) else { return };
        let (run, midnight) =
            (outcome.workload.span, (zone.wall(outcome.time(t)).div_euclid(DAY) + days_later) * DAY);
        if let Some(day) =
            crate::time::Span::new(zone.instant(midnight), zone.instant(midnight + DAY)).overlap(run)
        {
            app.position.show((day.start - run.start) as usize..(day.end - run.start) as usize);
        }
    }
}
