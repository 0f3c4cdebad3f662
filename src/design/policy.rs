//! The one type that names both clouds. It passes each question on, and knows nothing of either.

use serde::{Deserialize, Serialize};

use super::{Edit, Journal};
use crate::alibaba::story::AlibabaStory;
use crate::alibaba::{self, Group};
use crate::azure::story::AzureStory;
use crate::azure::{self, Setting};
use crate::edit::floors::{Floors, Outset};
use crate::edit::knob::Knob;
use crate::edit::outline::{self, Change, Passage, Section};
use crate::edit::{Applied, Refusal};
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Context, Finding, Fix, Id, Ids, Place, TOP};
use crate::sim::overlay::{Grip, Guide, Scheduled, Timetable, Tone};
use crate::sim::shadow::{Production, Shadow};
use crate::sim::{Assumption, Assumptions, Cause, Demands, Sizes, Story, Trace};
use crate::time::{Minute, Span, Weekly};
use crate::workload::{Metric, Traffic, Watched, Workload};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    Azure(Setting),
    Alibaba(Group),
}

/// Evaluates one expression for whichever cloud it is. Their models have the same methods.
macro_rules! either {
    ($policy:expr, $cloud:ident => $body:expr) => {
        match $policy {
            Policy::Azure($cloud) => $body,
            Policy::Alibaba($cloud) => $body,
        }
    };
}

impl Policy {
    pub fn azure(&self) -> Option<&Setting> {
        match self {
            Self::Azure(setting) => Some(setting),
            Self::Alibaba(_) => None,
        }
    }

    pub fn alibaba(&self) -> Option<&Group> {
        match self {
            Self::Azure(_) => None,
            Self::Alibaba(group) => Some(group),
        }
    }

    pub(super) fn apply(&mut self, edit: Edit, now: Minute) -> Result<Applied, Refusal> {
        match (self, edit) {
            (Self::Azure(setting), Edit::Azure(edit)) => setting.apply(edit, now),
            (Self::Alibaba(group), Edit::Alibaba(edit)) => group.apply(edit, now),
            (Self::Azure(_), Edit::Alibaba(_)) | (Self::Alibaba(_), Edit::Azure(_)) => {
                Err(Refusal::Inapplicable)
            }
        }
    }

    pub(super) fn forget_the_gone(&mut self) {
        either!(self, cloud => cloud.forget_the_gone());
    }

    pub fn has(&self, ids: Ids) -> bool {
        either!(self, cloud => cloud.has(ids))
    }

    pub fn unresolved(&self) -> &[Unresolved] {
        either!(self, cloud => &cloud.unresolved)
    }

    /// Whether it waits for a parameter or a variable.
    pub fn note_gap(&mut self, gap: crate::message::Gap) {
        either!(self, cloud => cloud.unresolved.push(Unresolved::gap(gap)));
    }

    pub fn lacks_values(&self) -> bool {
        self.unresolved().iter().any(|entry| matches!(entry.cause, unresolved::Cause::Parameter { .. }))
    }

    /// Whether the field at `place` holds only a stand-in.
    pub fn is_open(&self, place: &Place) -> bool {
        unresolved::is_open(self.unresolved(), place)
    }

    pub fn unit(&self) -> &'static str {
        either!(self, cloud => cloud.unit())
    }

    pub fn watched(&self) -> Vec<Watched> {
        either!(self, cloud => cloud.watched())
    }

    /// Every metric that its cloud is known to have.
    pub fn catalogue(&self) -> Vec<&'static Metric> {
        match self {
            Self::Azure(_) => azure::catalogue::all(),
            Self::Alibaba(_) => alibaba::catalogue::METRICS.iter().collect(),
        }
    }

    pub fn sizes(&self) -> Sizes {
        self.azure().map_or(Sizes::Whole, |setting| setting.target.sizes())
    }

    /// Whether its rules and schedules act at all.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Azure(setting) => setting.is_on(),
            Self::Alibaba(group) => group.active,
        }
    }

    /// Whether a forecast scales it too, which no run can show.
    pub fn is_predictive(&self) -> bool {
        either!(self, cloud => cloud.is_predictive())
    }

    /// Without the dated conditions or one-off tasks of `run`. `None` if it has none.
    pub fn without_dates(&self, run: Span) -> Option<Self> {
        match self {
            Self::Azure(setting) => setting.without_dates(run).map(Self::Azure),
            Self::Alibaba(group) => group.without_dates(run).map(Self::Alibaba),
        }
    }

    /// As it would be if `cause` did not hold it back, with room for `size` units. It serves a run, and is never deployed.
    pub fn unhindered(&self, cause: Cause, size: i64) -> Self {
        match self {
            Self::Azure(setting) => Self::Azure(setting.unhindered(cause, size)),
            Self::Alibaba(group) => Self::Alibaba(group.unhindered(cause, size)),
        }
    }

    /// The ways out of a fixed size that is too small, each with its label.
    pub fn unfixing(&self, size: i64) -> Vec<Fix<Edit>> {
        let fix = |label: String, edits: Vec<Edit>| Fix { label, edits };
        match self {
            Self::Azure(_) => {
                let set = |value| Edit::from(azure::Edit::Set(TOP, value));
                let by_hand = vec![
                    set(azure::Value::Scaling(azure::Scaling::Manual)),
                    set(azure::Value::ManualSize(size)),
                ];
                vec![
                    fix(format!("Set the size to {size} by hand"), by_hand),
                    fix(
                        "Switch autoscale on".to_owned(),
                        vec![set(azure::Value::Scaling(azure::Scaling::Automatic))],
                    ),
                ]
            }
            Self::Alibaba(_) => vec![fix(
                "Enable the group".to_owned(),
                vec![alibaba::Edit::Set(TOP, alibaba::Value::Active(true)).into()],
            )],
        }
    }

    pub fn default_assumptions(&self) -> Assumptions {
        either!(self, cloud => cloud.default_assumptions())
    }

    /// Those that bear on this cloud.
    pub fn assumptions(&self) -> &'static [Assumption] {
        either!(self, cloud => cloud.assumptions())
    }

    /// The lowest minimum and the highest maximum.
    pub fn extent(&self) -> (i64, i64) {
        either!(self, cloud => cloud.extent())
    }

    pub fn metrics_command(&self, now: Minute) -> String {
        either!(self, cloud => cloud.metrics_command(now))
    }

    pub fn play(
        &self,
        workload: &Workload,
        assumptions: &Assumptions,
        initial: Option<i64>,
    ) -> Result<(Trace, Journal), String> {
        match self {
            Self::Azure(setting) => {
                let run = azure::scaler::simulate(setting, workload, assumptions, initial)?;
                Ok((run.trace, Journal::Azure(run.reasons)))
            }
            Self::Alibaba(group) => {
                let (trace, journal) = alibaba::scaler::simulate(group, workload, assumptions, initial)?;
                Ok((trace, Journal::Alibaba(journal)))
            }
        }
    }

    /// What it would have done at each minute of production.
    pub fn shadow(
        &self,
        workload: &Workload,
        assumptions: &Assumptions,
        production: &Production,
    ) -> Result<(Trace, Journal, Shadow), String> {
        match self {
            Self::Azure(setting) => {
                let (run, shadow) = azure::scaler::shadow(setting, workload, assumptions, production)?;
                Ok((run.trace, Journal::Azure(run.reasons), shadow))
            }
            Self::Alibaba(group) => {
                let (trace, journal, shadow) =
                    alibaba::scaler::shadow(group, workload, assumptions, production)?;
                Ok((trace, Journal::Alibaba(journal), shadow))
            }
        }
    }

    pub fn history_command(&self) -> String {
        either!(self, cloud => cloud.history_command())
    }

    /// Its cloud and the kind of its resource, with no name of the user's.
    pub fn kind_in_words(&self) -> String {
        match self {
            Self::Azure(setting) => format!("Azure, {}", crate::choice::Choice::words(setting.target.kind)),
            Self::Alibaba(_) => "Alibaba Cloud, scaling group".to_owned(),
        }
    }

    pub(super) fn story<'a>(&'a self, journal: &'a Journal) -> Box<dyn Story + 'a> {
        match (self, journal) {
            (Self::Azure(setting), Journal::Azure(reasons)) => Box::new(AzureStory { setting, reasons }),
            (Self::Alibaba(group), Journal::Alibaba(journal)) => Box::new(AlibabaStory { group, journal }),
            (Self::Azure(_), Journal::Alibaba(_)) | (Self::Alibaba(_), Journal::Azure(_)) => {
                unreachable!("a journal comes from the run of its own policy")
            }
        }
    }

    pub fn demands(&self) -> Demands {
        either!(self, cloud => cloud.demands())
    }

    pub fn knobs(&self) -> Vec<Knob<Edit>> {
        either!(self, cloud => cloud.knobs().into_iter().map(Knob::widened).collect())
    }

    pub fn outline(&self) -> Vec<Section> {
        let sections = either!(self, cloud => cloud.outline());
        sections.into_iter().map(|section| section.without_stand_ins(self.unresolved())).collect()
    }

    pub fn changes_to(&self, after: &Self) -> Vec<Change> {
        outline::changes(&self.outline(), &after.outline())
    }

    /// None while its rules do not act.
    pub fn guides(&self, assumptions: &Assumptions) -> Vec<Guide> {
        match self {
            _ if !self.is_on() => Vec::new(),
            Self::Azure(setting) => setting.as_assumed(assumptions).guides(),
            Self::Alibaba(group) => group.guides(assumptions),
        }
    }

    /// The edit that moves a line of the charts to `to`. `step` is the least that it moves by.
    pub fn dragging(&self, grip: &Grip, to: f64, step: f64) -> Edit {
        let value = crate::numbers::tidy(to * grip.factor);
        match self {
            Self::Azure(_) => azure::Edit::Set(grip.place.ids(), azure::Value::Threshold(value)).into(),
            Self::Alibaba(_) => alibaba::Edit::dragging(grip, value, step).into(),
        }
    }

    pub fn passages(&self, traffic: Option<&Traffic>) -> Vec<Passage> {
        match self {
            Self::Azure(setting) => setting.passages(traffic),
            Self::Alibaba(group) => group.passages(),
        }
    }

    /// The name of the setting or the group.
    pub fn name(&self) -> String {
        match self {
            Self::Azure(setting) => azure::symbolic::readable(&setting.name),
            Self::Alibaba(group) => group.title(),
        }
    }

    pub fn is_of_same_cloud(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub(super) fn withhold_secrets(&mut self) {
        match self {
            Self::Azure(setting) => setting.withhold_webhooks(),
            Self::Alibaba(_) => {}
        }
    }

    /// A field's place in the exported JSON, with the model's name for the field: `profiles[0].rules[1].threshold`.
    pub fn path_of(&self, place: &Place) -> String {
        let mut path = either!(self, cloud => cloud.path_to(place.ids()));
        path.extend(Some(place.field.to_string()).filter(|field| !field.is_empty()));
        path.join(".")
    }

    pub fn check(&self, context: &Context) -> Vec<Finding<Edit>> {
        match self {
            Self::Azure(setting) => {
                azure::checks::run(setting, context).into_iter().map(Finding::widened).collect()
            }
            Self::Alibaba(group) => {
                alibaba::checks::run(group, context).into_iter().map(Finding::widened).collect()
            }
        }
    }

    pub fn timetable(&self, range: Span) -> Result<Timetable, String> {
        either!(self, cloud => cloud.timetable(range))
    }

    pub fn schedules(&self, now: Minute) -> Vec<Scheduled> {
        match self {
            Self::Azure(setting) => setting.schedules(),
            Self::Alibaba(group) => group.schedules(now),
        }
    }

    /// What the hours of a week are always listed for, even if they come to none.
    pub fn legend(&self) -> Vec<(String, Tone)> {
        match self {
            Self::Azure(setting) => setting.legend(),
            Self::Alibaba(_) => Vec::new(),
        }
    }

    /// The weekly window that the user wrote for an item.
    pub fn window_of(&self, item: Id) -> Option<Weekly> {
        either!(self, cloud => cloud.window_of(item))
    }

    /// The edits that change the window of an item, on the clock that it has.
    pub fn with_window(&self, item: Id, window: Weekly, now: Minute) -> Vec<Edit> {
        match self {
            Self::Azure(_) => vec![azure::Edit::Set((item, 0), azure::Value::Weekly(window)).into()],
            Self::Alibaba(group) => {
                Vec::from_iter(group.with_window(item, window, None, now).map(Edit::from))
            }
        }
    }

    /// The edits that keep these minimums. `None` if its own schedules leave no room for them during `run`.
    pub fn keeping(&self, floors: &Floors, run: Span, now: Minute) -> Option<Vec<Edit>> {
        Some(match self {
            Self::Azure(setting) => setting.keeping(floors, run)?.into_iter().map(Edit::from).collect(),
            Self::Alibaba(group) => group.keeping(floors, now)?.into_iter().map(Edit::from).collect(),
        })
    }

    /// The same resource at one size.
    pub fn fixed_at(&self, size: i64) -> Self {
        match self {
            Self::Azure(setting) => Self::Azure(setting.fixed_at(size)),
            Self::Alibaba(group) => Self::Alibaba(group.fixed_at(size)),
        }
    }

    /// New policies for the same resource, one for each way of scaling that suits it.
    pub fn starters(&self, outset: &Outset) -> Vec<Self> {
        match self {
            Self::Azure(setting) => setting.starters(outset).into_iter().map(Self::Azure).collect(),
            Self::Alibaba(group) => group.starters(outset).into_iter().map(Self::Alibaba).collect(),
        }
    }

    /// For the choices of a starter that no search turns: the choice, the reason, and whether it is a detail.
    pub fn usual_reasons(&self) -> Vec<(String, String, bool)> {
        either!(self, cloud => cloud.usual_reasons())
    }

    /// Whether it has no size of its own to start a run at.
    pub fn starts_at_its_minimum(&self) -> bool {
        self.alibaba().is_some_and(|group| group.desired.is_none())
    }

    /// The edits that raise the maximum at `place` from `old` to `new`. None if another field sets it.
    pub fn raising_maximum(&self, place: &Place, old: i64, new: i64) -> Vec<Edit> {
        match self {
            Self::Azure(setting) => Vec::from_iter(setting.raising_maximum(place.item, new).map(Edit::from)),
            Self::Alibaba(group) => Vec::from_iter(group.raising_maximum(old, new).map(Edit::from)),
        }
    }
}

#[cfg(test)]
impl Policy {
    pub fn azure_mut(&mut self) -> &mut Setting {
        let Self::Azure(setting) = self else { panic!("this is no Azure setting") };
        setting
    }

    pub fn alibaba_mut(&mut self) -> &mut Group {
        let Self::Alibaba(group) = self else { panic!("this is no Alibaba group") };
        group
    }
}
