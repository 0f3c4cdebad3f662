//! Asks a scaler at each minute what it would do, given the size and the last action that production really had.
//! One miss therefore does not spoil the minutes after it.

use std::ops::Range;

use super::{Gauges, Log, Moment, Reading, Run, Scaler, Trace, WindowSpec, serve};
use crate::workload::Workload;

/// An action agrees if its sizes are the model's, and its time is within this many minutes.
pub const TOLERANCE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The scaler made it, or it is not known who did.
    Scaler,
    ByHand,
    /// Only the size before the next action shows that there was one.
    Unlogged,
    /// The scaler decided on it, and the size stayed.
    Failed,
    /// The scaler held a scale-in back, to avoid flapping.
    HeldBack,
}

/// In minutes of the run.
#[derive(Clone, Copy, Debug)]
pub struct RealAction {
    pub at: usize,
    pub serves: usize,
    pub from: i64,
    pub to: i64,
    pub origin: Origin,
}

pub struct Production {
    pub sizes: Vec<i32>,
    /// In order.
    pub actions: Vec<RealAction>,
}

/// A scaler whose own actions can be taken back, and replaced by those of production.
pub trait Shadowing: Scaler {
    /// All that an action leaves behind in it.
    type Memory;

    fn memory(&self) -> Self::Memory;
    fn recall(&mut self, memory: Self::Memory);
    /// `own` is the minute at which the scaler wanted the same, with its memory after that.
    fn follow(&mut self, action: &RealAction, own: Option<(usize, Self::Memory)>);
}

/// Minutes in a row in which the model would have acted.
#[derive(Clone, Debug)]
pub struct Wish {
    pub minutes: Range<usize>,
    pub from: i64,
    pub to: i64,
    pub readings: Vec<Reading>,
}

#[derive(Default)]
pub struct Shadow {
    /// For each action that agrees, the minutes by which the model is later.
    pub errors: Vec<Option<i64>>,
    /// What the rules saw at each action.
    pub readings: Vec<Vec<Reading>>,
    pub not_taken: Vec<Wish>,
    pub windows: Vec<WindowSpec>,
}

struct Pairing<M> {
    shadow: Shadow,
    wish: Option<Wish>,
    /// The model's own version of the coming action: its error, its minute and the memory after it.
    agreed: Option<(i64, usize, M)>,
    /// Nobody knows how long production waits before it tries again.
    follows_failure: bool,
    busy_until: usize,
}

impl<M> Pairing<M> {
    fn propose(&mut self, now: &Moment, to: i64, memory: M, coming: Option<&RealAction>) {
        let continues = |wish: &Wish| wish.minutes.end == now.t && (wish.to > wish.from) == (to > now.size);
        if !self.wish.as_ref().is_some_and(continues) {
            let wish = Wish { minutes: now.t..now.t, from: now.size, to, readings: now.readings.to_vec() };
            self.shadow.not_taken.extend(self.wish.replace(wish));
        }
        let Some(wish) = &mut self.wish else { return };
        wish.minutes.end = now.t + 1;
        let Some(action) = coming
            .filter(|action| action.origin == Origin::Scaler && (action.from, action.to) == (now.size, to))
        else {
            return;
        };
        let error = if self.follows_failure { 0 } else { wish.minutes.start as i64 - action.at as i64 };
        if action.at.abs_diff(now.t) <= TOLERANCE && error.unsigned_abs() as usize <= TOLERANCE {
            (self.agreed, self.wish) = (Some((error, now.t, memory)), None);
        }
    }

    fn settle(&mut self, action: &RealAction, scaler: &mut impl Shadowing<Memory = M>) {
        let agreed = self.agreed.take();
        // A logged time is good to a minute. Within that, the model's own is the better one to count a cooldown from.
        let shift = agreed.as_ref().map_or(0, |(_, own, _)| (*own as isize - action.at as isize).signum());
        let action = &RealAction {
            at: action.at.saturating_add_signed(shift),
            serves: action.serves.saturating_add_signed(shift),
            ..*action
        };
        self.shadow.errors.push(agreed.as_ref().map(|(error, ..)| *error));
        self.shadow.not_taken.extend(self.wish.take());
        (self.follows_failure, self.busy_until) = (action.origin == Origin::Failed, action.serves);
        if action.origin == Origin::Scaler {
            scaler.follow(action, agreed.map(|(_, at, memory)| (at, memory)));
        }
    }
}

/// The run's events are what the model wanted or refused. Its sizes are production's.
pub fn shadow<S: Shadowing>(
    scaler: &mut S,
    windows: &[WindowSpec],
    workload: &Workload,
    production: &Production,
) -> (Run<S::Reason>, Shadow) {
    let minutes = workload.minutes();
    let values = workload.tracks.iter().map(|_| vec![0.0; minutes]).collect();
    let mut trace = Trace { sizes: vec![0; minutes], values, ..Trace::default() };
    let mut log = Log { events: Vec::new(), reasons: Vec::new() };
    let (mut gauges, mut backlogs) = (Gauges::new(windows, workload), vec![0.0; workload.tracks.len()]);
    let shadow = Shadow { windows: windows.to_vec(), ..Shadow::default() };
    let mut pairing = Pairing { shadow, wish: None, agreed: None, follows_failure: false, busy_until: 0 };
    let actions = &production.actions;
    for t in 0..minutes {
        while actions.get(pairing.shadow.readings.len()).is_some_and(|action| action.at <= t) {
            pairing.shadow.readings.push(gauges.readings().to_vec());
        }
        // An action waits a little for the model, which may be late.
        while let [action, later @ ..] = &actions[pairing.shadow.errors.len()..] {
            let may_wait =
                pairing.agreed.is_none() && matches!(action.origin, Origin::Scaler | Origin::Failed);
            let deadline = action.at + if may_wait { TOLERANCE + 1 } else { 0 };
            if t < later.first().map_or(deadline, |next| deadline.min(next.at.max(action.at + 1))) {
                break;
            }
            pairing.settle(action, scaler);
        }
        let coming = actions.get(pairing.shadow.errors.len());
        let size =
            coming.filter(|action| action.at <= t).map_or(production.sizes[t].into(), |action| action.from);
        let now = Moment {
            t,
            size,
            busy: t < pairing.busy_until || pairing.agreed.is_some(),
            readings: gauges.readings(),
        };
        let before = scaler.memory();
        if let Some(to) = scaler.step(&now, &mut log) {
            pairing.propose(&now, to, scaler.memory(), coming);
            scaler.recall(before);
        }
        serve(t..t + 1, production.sizes[t].into(), &workload.tracks, &mut backlogs, &mut trace, &mut gauges);
    }
    for action in &actions[pairing.shadow.errors.len()..] {
        pairing.settle(action, scaler);
    }
    pairing.shadow.not_taken.extend(pairing.wish);
    trace.events = log.events;
    (Run { trace, reasons: log.reasons }, pairing.shadow)
}
