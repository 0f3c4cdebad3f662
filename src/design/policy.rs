//! The one type that names both clouds.

use serde::{Deserialize, Serialize};

use crate::alibaba::{self, Group};
use crate::azure::{self, Kind, Setting};
use crate::finding::{Context, Finding, Id, Place};
use crate::load::Watched;
use crate::sim::overlay::{Scheduled, Timetable};
use crate::sim::{Assumption, Assumptions, Billing, Sizes, Usage};
use crate::time::{Minute, Span, Weekly};
use crate::unresolved::Unresolved;

/// In US dollars, as a cost estimator lists it. Not confirmed on a Microsoft page.
const MESSAGING_UNIT_PRICE: f64 = 0.9275;
/// Only an example: instance prices vary a hundredfold.
const INSTANCE_PRICE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    Azure(Setting),
    Alibaba(Group),
}

impl Policy {
    pub fn azure(&self) -> Option<&Setting> {
        if let Self::Azure(setting) = self { Some(setting) } else { None }
    }

    pub fn azure_mut(&mut self) -> Option<&mut Setting> {
        if let Self::Azure(setting) = self { Some(setting) } else { None }
    }

    pub fn alibaba(&self) -> Option<&Group> {
        if let Self::Alibaba(group) = self { Some(group) } else { None }
    }

    pub fn alibaba_mut(&mut self) -> Option<&mut Group> {
        if let Self::Alibaba(group) = self { Some(group) } else { None }
    }

    pub fn is_service_bus(&self) -> bool {
        self.azure().is_some_and(|setting| setting.target.kind == Kind::ServiceBus)
    }

    pub fn unit(&self) -> &'static str {
        self.azure().map_or("instance", |setting| setting.target.kind.unit())
    }

    pub fn watched(&self) -> Vec<Watched> {
        match self {
            Self::Azure(setting) => setting.watched(),
            Self::Alibaba(group) => group.watched(),
        }
    }

    pub fn unresolved(&self) -> &[Unresolved] {
        match self {
            Self::Azure(setting) => &setting.unresolved,
            Self::Alibaba(group) => &group.unresolved,
        }
    }

    /// The user has given this field a value.
    pub fn resolve(&mut self, place: &Place) {
        let (Self::Azure(Setting { unresolved, .. }) | Self::Alibaba(Group { unresolved, .. })) = self;
        unresolved.retain(|entry| entry.place != *place || !entry.blocks());
    }

    pub(super) fn drop_stale_notes(&mut self) {
        match self {
            Self::Azure(setting) => setting.drop_stale_notes(),
            Self::Alibaba(group) => group.drop_stale_notes(),
        }
    }

    pub fn usage(&self, price: f64) -> Usage {
        let (sizes, billing) = self
            .azure()
            .map_or((Sizes::Whole, Billing::PerMinute), |it| (it.target.sizes(), it.target.billing()));
        Usage { sizes, billing, price }
    }

    pub fn default_assumptions(&self) -> Assumptions {
        if self.is_service_bus() {
            Assumptions::new(5, MESSAGING_UNIT_PRICE)
        } else {
            Assumptions::new(2, INSTANCE_PRICE)
        }
    }

    /// Those that bear on this cloud.
    pub fn assumptions(&self) -> &'static [Assumption] {
        use Assumption::*;
        match self {
            Self::Azure(_) => &[MetricLag, ResizeDelay, CooldownOwner, PercentRounding, Price],
            Self::Alibaba(_) => {
                &[MetricLag, ResizeDelay, ScaleInQuorum, StepRounding, ScaleInFactor, GroupCooldown, Price]
            }
        }
    }

    /// The lowest minimum and the highest maximum.
    pub fn extent(&self) -> (i64, i64) {
        match self {
            Self::Azure(Setting { profiles, .. }) => (
                profiles.iter().map(|it| it.minimum).min().unwrap_or(1),
                profiles.iter().map(|it| it.maximum).max().unwrap_or(1),
            ),
            Self::Alibaba(group) => (group.minimum, group.maximum),
        }
    }

    /// A base and a peak, in units, that take the policy through its range.
    pub(super) fn sample_demand(&self) -> (f64, f64) {
        let (lowest, highest) = self.extent();
        let tenths =
            |size: i64, share: f64| (size.clamp(1, crate::limits::SIZE) as f64 * share * 10.0).round() / 10.0;
        (tenths(lowest, 0.2), tenths(highest.max(lowest), if self.is_service_bus() { 0.45 } else { 0.6 }))
    }

    pub fn check(&self, context: &Context) -> Vec<Finding<Self>> {
        match self {
            Self::Azure(it) => azure::checks::run(it, context)
                .into_iter()
                .map(|it| it.within(|policy: &mut Self, fix| policy.azure_mut().into_iter().for_each(fix)))
                .collect(),
            Self::Alibaba(it) => alibaba::checks::run(it, context)
                .into_iter()
                .map(|it| it.within(|policy: &mut Self, fix| policy.alibaba_mut().into_iter().for_each(fix)))
                .collect(),
        }
    }

    pub fn timetable(&self, range: Span) -> Result<Timetable, String> {
        match self {
            Self::Azure(setting) => setting.timetable(range),
            Self::Alibaba(group) => group.timetable(range),
        }
    }

    pub fn schedules(&self, now: Minute) -> Vec<Scheduled> {
        match self {
            Self::Azure(setting) => setting.schedules(),
            Self::Alibaba(group) => group.schedules(now),
        }
    }

    /// Keeps at least `size` during a weekly window.
    pub fn add_floor(&mut self, name: &str, size: i64, window: Weekly, zone: &str, now: Minute) {
        match self {
            Self::Azure(setting) => {
                let id = setting.add_window(name, window, zone);
                setting.edit(id, |it| it.set_minimum(size));
            }
            Self::Alibaba(group) => {
                let name = name.to_lowercase().replace(' ', "-");
                let end = window.shifted(window.length.map_or(60, i64::from));
                group.add_task(&name, group.setting_minimum(size.min(group.maximum)), window, zone, now);
                group.add_task(&format!("{name}-end"), group.setting_minimum(group.minimum), end, zone, now);
            }
        }
    }

    /// The weekly window that the user wrote for an item, and its zone.
    pub fn window_of(&self, item: Id) -> Option<(Weekly, String)> {
        match self {
            Self::Azure(setting) => {
                let profile = setting.profile(item).filter(|profile| !profile.is_companion())?;
                profile.recurrence().map(|it| (it.window, it.zone.clone()))
            }
            Self::Alibaba(group) => group.alarm(item)?.effective.window().map(|it| (it.window, it.zone)),
        }
    }

    pub fn set_window(&mut self, item: Id, window: Weekly, zone: &str, now: Minute) {
        match self {
            Self::Azure(setting) => setting.edit(item, |profile| {
                let zone = crate::time::Zone::windows_id(zone).unwrap_or(zone).to_owned();
                profile.schedule = azure::Schedule::Weekly(azure::Recurrence { zone, window, listed: None });
            }),
            Self::Alibaba(group) => {
                group.edit_alarm(item, |alarm| {
                    alarm.effective = alibaba::Effective::from_asked(alibaba::Asked::new(window, zone, now))
                });
            }
        }
    }
}

impl Policy {
    /// A field's place in the exported JSON, with the model's name for the field: `profiles[0].rules[1].threshold`.
    pub fn path_of(&self, Place { item, part, field }: &Place) -> String {
        let index = |list: &str, ids: &mut dyn Iterator<Item = Id>, id: &Id| {
            Iterator::position(&mut &mut *ids, |other| other == *id).map(|at| format!("{list}[{at}]."))
        };
        let (outer, inner) = match self {
            Self::Azure(setting) => (
                index("profiles", &mut setting.profiles.iter().map(|it| it.id), item),
                index(
                    "rules",
                    &mut setting.profile(*item).into_iter().flat_map(|it| &it.rules).map(|it| it.id),
                    part,
                ),
            ),
            Self::Alibaba(group) => (
                index("ScalingRules", &mut group.rules.iter().map(|it| it.id), item)
                    .or(index("Alarms", &mut group.alarms.iter().map(|it| it.id), item))
                    .or(index("ScheduledTasks", &mut group.tasks.iter().map(|it| it.id), item))
                    .or(index(
                        "NotificationConfigurations",
                        &mut group.notifications.iter().map(|it| it.id),
                        item,
                    )),
                part.checked_sub(1).map(|at| {
                    format!("{}[{at}].", if group.rule(*item).is_some() { "steps" } else { "conditions" })
                }),
            ),
        };
        format!("{}{}{field}", outer.unwrap_or_default(), inner.unwrap_or_default())
            .trim_end_matches('.')
            .to_owned()
    }
}
