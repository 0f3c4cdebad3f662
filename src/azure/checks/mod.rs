//! What can be wrong with an Azure setting. One check to a file, named for the fault.

mod capacity_order;
mod companions_differ;
mod dangling_companion;
mod dated_lowers_minimum;
mod dead_letters_counted;
mod dead_rule;
mod default_unreachable;
mod disabled;
mod divided_average;
mod exact_count_outside;
mod expired_schedule;
mod fixed_date_ambiguous;
mod flapping;
mod insecure_webhook;
mod invalid_name;
mod late_memory_scale_out;
mod memory_blocks_scale_in;
mod narrow_threshold_gap;
mod never_scales_in;
mod never_scales_out;
mod no_memory_rule;
mod one_setting_per_target;
mod out_of_range;
mod placeholder_webhook;
mod redeploy_resets_capacity;
mod repeated_rule;
mod retired_admin_email;
mod rules_overlap;
mod schedule_cuts_capacity;
mod schedule_inexpressible;
mod schedule_sliver;
mod schedule_tie;
mod short_scale_in_cooldown;
mod short_scale_in_window;
mod size_not_on_ladder;
pub mod stale_window;
mod step_exceeds_range;
mod target_assumed;
mod threshold_is_fraction;
mod tier_cannot_autoscale;
mod total_of_percentages;
mod unknown_metric;
mod unknown_time_zone;
mod window_cut_short;
mod wrong_direction;

pub use one_setting_per_target::across_files;

use super::{Edit, Field, Kind, Profile, Rule, Setting, Value, schedule};
use crate::choice::Choice;
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Code, Context, Finding, Place, Severity, TOP, codes};
use crate::numbers::{self, round_below};
use crate::sim::Direction;
use crate::time::{self, Span, WEEK, Zone};
use crate::workload::Nature;
use crate::{names, words};

type Check = crate::finding::Check<Setting, Edit>;
type Findings = Vec<Finding<Edit>>;

/// In the order in which findings of one severity are listed.
pub const ALL: &[Check] = &[
    capacity_order::CHECK,
    out_of_range::CHECK,
    invalid_name::CHECK,
    one_setting_per_target::CHECK,
    tier_cannot_autoscale::CHECK,
    unknown_metric::CHECK,
    unknown_time_zone::CHECK,
    step_exceeds_range::CHECK,
    size_not_on_ladder::CHECK,
    retired_admin_email::CHECK,
    schedule_inexpressible::CHECK,
    disabled::CHECK,
    default_unreachable::CHECK,
    dangling_companion::CHECK,
    companions_differ::CHECK,
    schedule_sliver::CHECK,
    schedule_tie::CHECK,
    window_cut_short::CHECK,
    expired_schedule::CHECK,
    dead_rule::CHECK,
    repeated_rule::CHECK,
    exact_count_outside::CHECK,
    wrong_direction::CHECK,
    threshold_is_fraction::CHECK,
    total_of_percentages::CHECK,
    divided_average::CHECK,
    dead_letters_counted::CHECK,
    never_scales_in::CHECK,
    never_scales_out::CHECK,
    rules_overlap::CHECK,
    flapping::CHECK,
    no_memory_rule::CHECK,
    late_memory_scale_out::CHECK,
    narrow_threshold_gap::CHECK,
    short_scale_in_cooldown::CHECK,
    short_scale_in_window::CHECK,
    schedule_cuts_capacity::CHECK,
    dated_lowers_minimum::CHECK,
    placeholder_webhook::CHECK,
    insecure_webhook::CHECK,
    memory_blocks_scale_in::CHECK,
    fixed_date_ambiguous::CHECK,
    redeploy_resets_capacity::CHECK,
    target_assumed::CHECK,
];

pub fn run(setting: &Setting, context: &Context) -> Findings {
    // What a copy or a helper lacks is reported on its condition, where it can be filled in.
    let is_shown = |entry: &&Unresolved| {
        let Some(profile) = setting.profile(entry.place.item) else { return true };
        let is_twin = |other: &Unresolved| {
            other.cause == entry.cause && other.key == entry.key && profile.follows(other.place.item)
        };
        let is_in_copy = entry.is_in_scaling_of(profile.id) && setting.shown_as(profile).id != profile.id;
        let is_in_helper =
            entry.place.field.is_any(&Field::OF_SCHEDULE) && setting.unresolved.iter().any(is_twin);
        !is_in_copy && !is_in_helper
    };
    let shown: Vec<Unresolved> = setting.unresolved.iter().filter(is_shown).cloned().collect();
    let mut findings = unresolved::review(setting, &shown, Edit::Accept, ALL, context);
    // Under manual scale no rule acts, so advice on the rules would only mislead.
    findings.retain(|finding| {
        setting.manual.is_none() || finding.severity == Severity::Error || finding.place.item == 0
    });
    // A shared rule is reported on the default, where it is edited.
    let default = setting.default_condition().map(|default| default.id);
    let on_default: Vec<_> = findings
        .iter()
        .filter(|own| Some(own.place.item) == default)
        .map(|own| (own.code, own.place.part))
        .collect();
    findings.retain(|own| {
        !(setting.shares_rules(own.place.item) && on_default.contains(&(own.code, own.place.part)))
    });
    findings
}

/// Every rule of every condition.
fn rules(setting: &Setting) -> impl Iterator<Item = (&Profile, &Rule)> {
    setting.conditions().into_iter().flat_map(|profile| profile.rules.iter().map(move |rule| (profile, rule)))
}

/// The conditions whose rules have room to act.
fn ranged(setting: &Setting) -> impl Iterator<Item = &Profile> {
    setting.conditions().into_iter().filter(|profile| profile.minimum < profile.maximum)
}

/// The same, on Service Bus only.
fn on_ladder(setting: &Setting) -> impl Iterator<Item = &Profile> {
    ranged(setting).filter(|_| setting.target.kind == Kind::ServiceBus)
}

fn is_memory(setting: &Setting, rule: &Rule) -> bool {
    rule.resource.is_empty() && setting.watched_by(rule).nature == Nature::Memory
}

fn adding(profile: &Profile, rule: Rule) -> Edit {
    Edit::AddRule { condition: profile.id, rule }
}

fn removing(profile: &Profile) -> Edit {
    Edit::Remove((profile.id, 0))
}

const MOST_RULES: usize = 10;

/// A scale-out rule on high values, and the scale-in rule on the same quantity if there is one.
struct Pair<'a> {
    out: &'a Rule,
    into: Option<&'a Rule>,
    place: Place,
}

/// One pair for each quantity, made of the strictest rule each way.
fn pairs(profile: &Profile) -> Vec<Pair<'_>> {
    let lowest = |like: &Rule, way: Direction| {
        let alike =
            profile.rules_going(way).filter(|rule| rule.operator.side() == way && rule.measures_like(like));
        alike.min_by(|a, b| a.threshold.total_cmp(&b.threshold))
    };
    let outs = profile
        .rules_going(Direction::Out)
        .filter(|out| lowest(out, Direction::Out).is_some_and(|first| first.id == out.id));
    let pair = |out| {
        let into = lowest(out, Direction::In);
        Pair { out, into, place: profile.rule_place(into.unwrap_or(out), Field::Threshold) }
    };
    outs.map(pair).collect()
}

/// The rule that undoes `out` once its metric is below `threshold`.
fn partner(setting: &Setting, out: &Rule, threshold: f64) -> Rule {
    let advised = setting.new_rule(Direction::In);
    let window = if out.is_plain() {
        advised.window.max(out.window.saturating_mul(2).min(12 * 3600))
    } else {
        out.window
    };
    let Rule { operator, direction, action, value, cooldown, .. } = advised;
    Rule { threshold, window, operator, direction, action, value, cooldown, ..out.clone() }
}

/// Each change from one profile to another in the coming fortnight, and at fixed dates within a year.
struct Handover<'a> {
    at: time::Minute,
    from: &'a Profile,
    to: &'a Profile,
    /// How long `to` then stays.
    minutes: i64,
}

fn handovers<'a>(setting: &'a Setting, context: &Context) -> Vec<Handover<'a>> {
    if setting.require_schedule().is_err() {
        return Vec::new();
    }
    let dated = setting
        .profiles
        .iter()
        .filter_map(|profile| profile.dates().map(|dates| dates.span()))
        .flat_map(|span| [span.start, span.end]);
    let around = dated.filter(|at| *at > context.now).map(|at| Span::new(at - 60, at + 60));
    let mut all = Vec::new();
    for range in [Span::lasting(context.now, 2 * WEEK)].into_iter().chain(around) {
        let spans = schedule::resolve(setting, range);
        all.extend(spans.windows(2).filter_map(|pair| {
            let (from, to) = (&setting.profiles[pair[0].1?], &setting.profiles[pair[1].1?]);
            let minutes = if pair[1].0.end == range.end { i64::MAX } else { pair[1].0.minutes() };
            Some(Handover { at: pair[1].0.start, from, to, minutes })
        }));
    }
    all
}

impl Handover<'_> {
    fn clock(&self) -> String {
        let zone = Zone::or_utc(
            self.to
                .zone_name()
                .filter(|_| self.from.dates().is_none())
                .or(self.from.zone_name())
                .unwrap_or("UTC"),
        );
        if self.from.dates().or(self.to.dates()).is_some() {
            zone.moment(self.at)
        } else {
            zone.clock(self.at)
        }
    }
}

/// Where the windows and the profiles disagree: over a fortnight on one clock, or a year on several.
fn mismatch(setting: &Setting, context: &Context) -> Option<(Span, u32, u32)> {
    let mut zones: Vec<_> =
        setting.profiles.iter().filter_map(|profile| Some(&profile.recurrence()?.zone)).collect();
    let has_ends = setting
        .profiles
        .iter()
        .any(|profile| profile.recurrence().is_some_and(|recurrence| recurrence.window.length.is_some()));
    zones.dedup();
    let range = Span::lasting(context.now, if zones.len() > 1 { time::YEAR } else { 2 * WEEK });
    // Far past Azure's 20 profiles there is an error already, and the comparison would be slow.
    (has_ends && setting.profiles.len() <= 40 && setting.require_schedule().is_ok())
        .then(|| schedule::first_mismatch(setting, range))?
}
