//! What production really did, as it is stored with a design. It names no caller, claim or address.

use serde::{Deserialize, Serialize};

use super::{Design, Policy};
use crate::sim::shadow::{Origin, Production, RealAction};
use crate::time::{Minute, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// As it was when the history was opened. Agreement is judged for this one.
    pub policy: Policy,
    /// In order.
    pub actions: Vec<Action>,
    /// Whether times are those of decisions. In a capacity column they are when the new size served.
    pub has_decisions: bool,
    /// The minutes of which it tells, in minutes since 1970.
    pub covers: (Minute, Minute),
    /// Stretches in which it does not show the size.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blind: Vec<(Minute, Minute)>,
    /// Before the first action.
    pub first_size: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// In minutes since 1970.
    pub at: Minute,
    /// Minutes until it was over, if that is known.
    pub took: Option<i64>,
    pub from: i64,
    pub to: i64,
    pub origin: Origin,
    /// Whether the log shows a profile in force that the policy does not have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub under_other_policy: bool,
}

impl Action {
    pub fn resizes(&self) -> bool {
        matches!(self.origin, Origin::Scaler | Origin::ByHand | Origin::Unlogged)
    }
}

impl History {
    /// When an action was decided and when it was over. `delay` stands in for what the history does not say.
    pub fn times_of(&self, action: &Action, delay: i64) -> (Minute, Minute) {
        let assumed = if action.origin == Origin::Scaler { delay } else { 0 };
        if self.has_decisions {
            (action.at, action.at + action.took.unwrap_or(assumed).max(0))
        } else {
            (action.at - assumed, action.at)
        }
    }

    pub fn move_times(&mut self, moved: impl Fn(Minute) -> Minute) {
        self.actions.iter_mut().for_each(|action| action.at = moved(action.at));
        self.actions.sort_by_key(|action| action.at);
        for (from, to) in self.blind.iter_mut().chain([&mut self.covers]) {
            (*from, *to) = (moved(*from), moved(*to));
        }
    }

    /// For each minute of `run`. Outside what it covers, the nearest size holds.
    pub fn sizes(&self, run: Span, delay: i64) -> Vec<i32> {
        let mut sizes = Vec::with_capacity(run.minutes() as usize);
        let mut size = self.first_size;
        for action in self.actions.iter().filter(|action| action.resizes()) {
            let serves =
                (self.times_of(action, delay).1 - run.start).clamp(sizes.len() as i64, run.minutes());
            sizes.resize(serves as usize, size.clamp(0, crate::limits::SIZE) as i32);
            size = action.to;
        }
        sizes.resize(run.minutes() as usize, size.clamp(0, crate::limits::SIZE) as i32);
        sizes
    }

    /// The same, with NaN where it does not show the size.
    pub fn known_sizes(&self, run: Span, delay: i64) -> Vec<f32> {
        let mut sizes: Vec<f32> = self.sizes(run, delay).into_iter().map(|size| size as f32).collect();
        let minute = |at: Minute| (at - run.start).clamp(0, run.minutes()) as usize;
        for (from, to) in [(run.start, self.covers.0), (self.covers.1, run.end)].iter().chain(&self.blind) {
            sizes[minute(*from)..minute(*to.max(from))].fill(f32::NAN);
        }
        sizes
    }

    /// Those that fall in `run`, which are the same whatever the delay.
    pub fn within(&self, run: Span) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(move |action| action.origin != Origin::HeldBack && run.contains(action.at))
    }

    pub fn production(&self, run: Span, delay: i64) -> Production {
        let minute = |at: Minute| (at - run.start).clamp(0, run.minutes()) as usize;
        let size = |size: i64| size.clamp(0, crate::limits::SIZE);
        let real = |action: &Action| {
            let (at, serves) = self.times_of(action, delay);
            RealAction {
                at: minute(at),
                serves: minute(serves),
                from: size(action.from),
                to: size(action.to),
                origin: action.origin,
            }
        };
        Production { sizes: self.sizes(run, delay), actions: self.within(run).map(real).collect() }
    }
}

impl Design {
    /// The policy that production had, on the recording as it was made.
    pub fn as_it_ran(&self) -> Option<Self> {
        let mut design = Self {
            policy: self.history.as_ref()?.policy.clone(),
            history: self.history.clone(),
            ..self.as_simulated()
        };
        let load = &mut design.load;
        (load.shift_weeks, load.growth, load.events, load.initial) = (0, 0.0, Vec::new(), None);
        design.settle();
        Some(design)
    }
}
