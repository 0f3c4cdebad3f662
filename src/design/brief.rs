//! A brief: what is scaled, its workload, and what must hold. It is a design whose policy is still to be found.

use super::examples::Blank;
use super::{Design, Edit, Expectation, Policy, Promise, Scenario};
use crate::azure::{self, Kind};
use crate::edit::floors::{Outset, QueueTerms};
use crate::finding::{Id, TOP};
use crate::time::{self, DAY, Minute, WEEK, Weekly, Zone};
use crate::workload::{Change, Curve, Event, Load, Series, Traffic};
use crate::{alibaba, limits, words};

/// The expectations that a brief asks for, in its own terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirements {
    /// In minutes, over the whole run.
    pub overload: i64,
    /// In minutes. For a queue it takes the place of `overload`.
    pub wait: Option<f64>,
    /// The growth, in percent, at which those two must still hold.
    pub headroom: f64,
    pub floor: i64,
    /// For a month.
    pub budget: Option<f64>,
}

impl Default for Requirements {
    fn default() -> Self {
        Self { overload: 0, wait: None, headroom: 25.0, floor: 1, budget: None }
    }
}

const USUAL_WAIT: f64 = 5.0;

impl Expectation {
    /// Whether it is a least size at all times.
    pub fn is_floor(&self) -> bool {
        self.scenario.is_none()
            && matches!(self.promise, Promise::Size { at_least: true, window: Weekly::ALWAYS, .. })
    }

    pub fn is_on_service(&self) -> bool {
        matches!(self.promise, Promise::Overload { .. } | Promise::Wait { .. })
    }
}

impl Design {
    /// With two sample weeks, so that a search has days to hold back.
    pub fn brief(scaled: Blank, is_queue: bool, now: Minute) -> Self {
        let mut brief = Self { name: "New design".to_owned(), is_brief: true, ..scaled.design(now) };
        brief.load = Load { minutes: 2 * WEEK, ..Load::sample(0.8, 5.4, "UTC", now) };
        brief.set_requirements(Requirements::default());
        brief.set_scaled(scaled, is_queue, now);
        brief
    }

    /// A brief for the same resource and workload. The present policy stays as an alternative, if there is room.
    pub fn as_brief(&self) -> Self {
        let mut brief = Self { is_brief: true, locks: Vec::new(), dismissed: Vec::new(), ..self.clone() };
        brief.add_alternative("Before", self).ok();
        let is_of_event = |scenario: &Scenario| matches!(scenario.change, Change::Event(own) if self.load.events.iter().any(|event| event.is_at_the_time_of(&own)));
        for scenario in self.scenarios().iter().filter(|scenario| is_of_event(scenario)) {
            brief.remove_scenario(scenario.id);
            brief.expectations.retain(|expectation| expectation.scenario != Some(scenario.id));
        }
        if !self.expectations.iter().any(Expectation::is_on_service) {
            let usual =
                Requirements { wait: self.load.is_queue.then_some(USUAL_WAIT), ..Requirements::default() };
            brief.set_requirements(Requirements {
                floor: self.requirements().floor,
                budget: self.requirements().budget,
                ..usual
            });
        }
        brief.load.initial = None;
        brief.watch_what_a_search_may();
        brief
    }

    pub fn scaled(&self) -> Blank {
        match self.policy.azure().map(|setting| setting.target.kind) {
            Some(Kind::ServiceBus) => Blank::ServiceBus,
            Some(Kind::ScaleSet) => Blank::ScaleSet,
            Some(Kind::AppServicePlan) => Blank::AppService,
            Some(Kind::Other) => Blank::Other,
            None => Blank::Alibaba,
        }
    }

    /// The workload and the requirements stay, as far as they suit the new resource.
    pub fn set_scaled(&mut self, scaled: Blank, is_queue: bool, now: Minute) {
        if scaled != self.scaled() {
            let policy = scaled.design(now).policy;
            self.assumptions.follow_defaults(self.policy.default_assumptions(), policy.default_assumptions());
            self.alternatives.retain(|other| other.policy.is_of_same_cloud(&policy));
            (self.policy, self.sku) = (policy, String::new());
        }
        let usual = match scaled {
            _ if is_queue => Traffic::OF_A_QUEUE,
            Blank::ServiceBus => Traffic::OF_A_NAMESPACE,
            _ => "requests a second",
        };
        // Only the words change, so that the numbers that were typed stay.
        let mut traffic = self.load.traffic.clone().unwrap_or(Traffic::sample(usual));
        if traffic.column.is_none() && (is_queue != self.load.is_queue || self.load.is_sample()) {
            usual.clone_into(&mut traffic.measure);
        }
        if self.load.recording.is_none() || traffic.column.is_some() {
            self.load.series.retain(|series| matches!(series.curve, Curve::Recorded { .. }));
            self.load.is_queue = is_queue;
            self.load.set_traffic(traffic);
        }
        let asked = self.requirements();
        self.set_requirements(Requirements {
            wait: self.load.is_queue.then_some(asked.wait.unwrap_or(USUAL_WAIT)),
            ..asked
        });
        self.watch_what_a_search_may();
    }

    /// Gives a brief a policy that watches each metric that its answer may, so that each can be fed from a file.
    pub fn watch_what_a_search_may(&mut self) {
        let (sizes, queue) = (
            self.policy.sizes(),
            self.load.is_queue.then(|| QueueTerms { serves: self.load.serves(), wait: USUAL_WAIT }),
        );
        let (minimum, maximum) = (sizes.at_least(1), sizes.at_least(3));
        let outset = Outset { minimum, maximum, default: minimum, latency: 0, queue };
        self.policy = self.policy.starters(&outset).pop().unwrap_or(self.policy.clone());
        self.settle();
    }

    pub fn resource_name(&self) -> String {
        match &self.policy {
            Policy::Azure(setting) => setting.target.name().to_owned(),
            Policy::Alibaba(group) => group.name.clone(),
        }
    }

    pub fn name_resource(&mut self, name: &str, now: Minute) -> Result<(), String> {
        let edit: Edit = match self.policy {
            Policy::Azure(_) => azure::Edit::Set(TOP, azure::Value::TargetName(name.to_owned())).into(),
            Policy::Alibaba(_) => {
                alibaba::Edit::Set(TOP, alibaba::Value::Name(name.trim().to_owned())).into()
            }
        };
        self.apply([edit], now)?;
        Ok(())
    }

    /// "namespace/queue", of the queue that an Azure policy watches.
    pub fn queue_name(&self) -> Option<String> {
        let (_, rule) = self.policy.azure()?.queue_rules().next()?;
        let segments = azure::target::segments(&rule.resource);
        Some(format!("{}/{}", segments.get(7)?, segments.last()?))
    }

    /// Takes a queue's resource id, or "namespace/queue" for one in the resource group that is deployed to.
    pub fn name_queue(&mut self, text: &str, now: Minute) -> Result<(), String> {
        let id = match azure::target::segments(text.trim())[..] {
            [namespace, queue] => azure::queue_id(namespace, queue),
            [.., "queues", _] if azure::target::type_in(text).to_lowercase().contains("servicebus") => {
                text.trim().to_owned()
            }
            _ => return Err("Give a Service Bus queue as namespace/queue, or by its resource id.".to_owned()),
        };
        let rules = self.policy.azure().into_iter().flat_map(|setting| setting.queue_rules());
        let edits: Vec<azure::Edit> = rules
            .map(|(profile, rule)| profile.setting_rule(rule, azure::Value::Resource(id.clone())))
            .collect();
        if edits.is_empty() {
            return Err("Only the consumers of a queue on Azure have a queue to name.".to_owned());
        }
        self.apply(edits, now)?;
        Ok(())
    }

    /// For a recording: its times and the events stay the instants that they are, and only the clock is another.
    pub fn set_zone_keeping_times(&mut self, zone: &Zone) {
        let before = self.load.clock();
        for event in &mut self.load.events {
            event.start = time::digits_of(zone.wall(before.instant(time::minute_of(event.start))));
        }
        zone.name().clone_into(&mut self.load.zone);
    }

    /// The scenario of growth that the headroom is tested in.
    fn growth(&self) -> Option<(Id, f64)> {
        let grown = self.scenarios().into_iter().filter_map(|scenario| match scenario.change {
            Change::Grown { percent } => Some((scenario.id, percent)),
            _ => None,
        });
        grown.min_by_key(|(id, _)| !self.expectations.iter().any(|own| own.scenario == Some(*id)))
    }

    pub fn requirements(&self) -> Requirements {
        let is_tested = |(id, _): &(Id, f64)| {
            self.expectations.iter().any(|own| own.scenario == Some(*id) && own.is_on_service())
        };
        let headroom = self.growth().filter(is_tested).map_or(0.0, |(_, percent)| percent);
        let mut asked = Requirements { headroom, ..Requirements::default() };
        for expectation in self.expectations.iter().filter(|own| own.scenario.is_none()) {
            match expectation.promise {
                Promise::Overload { most_minutes } => asked.overload = most_minutes,
                Promise::Wait { most_minutes } => asked.wait = Some(most_minutes),
                Promise::MonthlyCost { most } => asked.budget = Some(most),
                Promise::Size { units, .. } if expectation.is_floor() => asked.floor = units,
                _ => {}
            }
        }
        asked
    }

    /// Expectations of other kinds, or in other scenarios, stay.
    pub fn set_requirements(&mut self, asked: Requirements) {
        let grown = self.growth().map(|(id, _)| id);
        let is_ours = |own: &Expectation| match own.scenario {
            None => {
                own.is_on_service() || own.is_floor() || matches!(own.promise, Promise::MonthlyCost { .. })
            }
            scenario => scenario == grown && own.is_on_service(),
        };
        self.expectations.retain(|own| !is_ours(own));
        let service = asked.wait.map_or(Promise::Overload { most_minutes: asked.overload }, |most_minutes| {
            Promise::Wait { most_minutes }
        });
        let mut ours = vec![Expectation::from(service.clone())];
        if asked.headroom > 0.0 {
            let change = Change::Grown { percent: asked.headroom };
            let id = grown.unwrap_or_else(|| self.add_scenario(change));
            self.set_scenario(Scenario { id, name: String::new(), change });
            ours.push(Expectation { promise: service, scenario: Some(id) });
        }
        let floor = Promise::Size {
            at_least: true,
            units: asked.floor,
            window: Weekly::ALWAYS,
            zone: "UTC".to_owned(),
        };
        ours.extend((asked.floor > 1).then(|| floor.into()));
        ours.extend(asked.budget.map(|most| Promise::MonthlyCost { most }.into()));
        self.expectations.splice(0..0, ours);
    }

    /// The smallest size that the brief allows, and that the resource can have.
    pub fn least(&self) -> i64 {
        self.policy.sizes().at_least(self.requirements().floor.max(1)).min(self.usage().most)
    }

    pub fn require_sound_brief(&self) -> Result<(), String> {
        let (load, asked) = (&self.load, self.requirements());
        let [low, peak] = [load.base, load.peak].map(|units| words::number(units * load.serves()));
        if load.recording.is_none() && load.peak < load.base {
            Err(format!("The peak of {peak} is below the low of {low}. Swap the two, or raise the peak."))
        } else if asked.wait.is_some() && !load.has_queue() {
            Err("A wait is asked for, and the traffic is not that of a queue.".to_owned())
        } else if load.is_queue && self.policy.sizes().rungs().is_some() {
            Err("A namespace has no consumers to scale. Name what they run on.".to_owned())
        } else if self.scenarios().len() + 2 * self.events_elsewhere().len() > limits::SCENARIOS {
            Err(format!(
                "{} lie outside the run, which is more than can be tested. Make the run longer.",
                words::count(self.events_elsewhere().len(), "event")
            ))
        } else {
            Ok(())
        }
    }

    /// Those that neither the run nor a scenario reaches.
    fn events_elsewhere(&self) -> Vec<Event> {
        let (run, clock, scenarios) = (self.load.span(), self.load.clock(), self.scenarios());
        let is_reached = |event: &Event| {
            let is_within = event
                .within(run, &clock)
                .is_some_and(|part| part.len() as i64 == event.span(&clock).minutes());
            is_within || scenarios.iter().any(|scenario| scenario.change == Change::Event(*event))
        };
        self.load.events.iter().filter(|event| !is_reached(event)).copied().collect()
    }

    /// A brief as its answer is tested: each event that the run does not reach is a scenario that must hold too.
    pub fn as_tested(&self, now: Minute) -> Self {
        let mut design = self.clone();
        // Alibaba's tasks cannot start in the past, so a recording is played in the weeks to come.
        let behind = now + 2 * DAY - design.load.span().start;
        if matches!(design.policy, Policy::Alibaba(_))
            && design.load.recording.is_some()
            && behind > 2 * DAY
            && design.load.event_minutes().is_empty()
        {
            design.load.shift_weeks += (behind + WEEK - 1) / WEEK;
        }
        let (watched, memory, load) = (design.policy.watched(), design.unit_memory(), design.load.clone());
        for series in design.load.series.iter_mut().filter(|series| series.curve == Curve::Missing) {
            if let Some(metric) = watched.iter().find(|metric| metric.key.same(&series.key)) {
                *series = Series::following(metric, &load, memory);
            }
        }
        let headroom = design.requirements().headroom;
        let service: Vec<Expectation> = design
            .expectations
            .iter()
            .filter(|own| own.scenario.is_none() && own.is_on_service())
            .cloned()
            .collect();
        for event in design.events_elsewhere() {
            let higher =
                Event { factor: crate::numbers::tidy(event.factor * (1.0 + headroom / 100.0)), ..event };
            let with_headroom = (headroom > 0.0)
                .then(|| (higher, format!("{}, and {}% more", event.words(), words::number(headroom))));
            for (event, name) in [(event, String::new())].into_iter().chain(with_headroom) {
                let (change, id) = (Change::Event(event), design.add_scenario(Change::Event(event)));
                design.set_scenario(Scenario { id, name, change });
                design
                    .expectations
                    .extend(service.iter().map(|own| Expectation { scenario: Some(id), ..own.clone() }));
            }
        }
        design
    }
}
