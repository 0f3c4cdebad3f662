//! A step rule drawn as bands on the metric's axis, with a handle at the start of each.

use leptos::prelude::*;

use crate::alibaba::{Band, Condition, Edit, Group, Steps};
use crate::chart::labels::with_room;
use crate::chart::scale::round_step;
use crate::design::Outcome;
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{Part, div, each, list, live, row};
use crate::web::memo::Memo;
use crate::web::state::Hand;
use crate::workload::{Nature, Watched};
use crate::{numbers, words};

/// In pixels, on the narrowest screen.
const LEAST_WIDTH: f64 = 280.0;
/// A handle stops at this many places.
const STOPS: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Strip {
    group: Part<Group>,
    alarm: Id,
    steps: Part<Steps>,
    condition: Memo<Condition>,
    metric: Memo<Watched>,
    bands: Memo<Vec<Band>>,
    is_dragging: RwSignal<bool>,
    /// The strip covers the values from 0 to this.
    pub top: Memo<f64>,
    /// The steps' indexes, from the threshold outwards.
    pub in_order: Memo<Vec<Id>>,
}

impl Strip {
    pub fn new(
        group: Part<Group>,
        alarm: Id,
        steps: Part<Steps>,
        condition: Memo<Condition>,
        metric: Memo<Watched>,
    ) -> Self {
        let bands = steps.memo(move |steps| steps.bands(condition.get().threshold));
        let is_dragging = RwSignal::new(false);
        let top = Memo::new(move |last: Option<&f64>| {
            let edges = bands.get().into_iter().flat_map(|band| [band.low, band.high]);
            let highest = edges.filter(|edge| edge.is_finite()).fold(condition.get().threshold, f64::max);
            let fitting = if metric.get().unit == "%" { 100.0 } else { round_step(highest * 1.3) };
            // The scale must not move under the pointer.
            if is_dragging.get() { last.copied().unwrap_or(fitting) } else { fitting }
        });
        let in_order = Memo::new(move |_| {
            let mut order: Vec<Id> = bands.get().iter().map(|band| band.step as Id).collect();
            if !condition.get().comparison.is_upward() {
                order.reverse();
            }
            order
        });
        Self { group, alarm, steps, condition, metric, bands, is_dragging, top, in_order }
    }

    pub fn view(self) -> AnyView {
        let handles = each(self.in_order, move |index| Some(self.handle(index)));
        div(
            "strip",
            row![
                live(move || self.other_tasks()),
                live(move || self.blocks()),
                live(move || self.axis()),
                live(move || self.cursor()),
                handles
            ],
        )
    }

    pub fn unit(self) -> &'static str {
        self.metric.with(|metric| metric.unit)
    }

    /// The run, with the index of this metric's values in it.
    fn played(self) -> Option<(std::sync::Arc<Outcome>, usize)> {
        let outcome = self.group.app.outcome.get()?;
        let track = self.metric.with(|metric| outcome.workload.track_of(&metric.key))?;
        Some((outcome, track))
    }

    /// The share of the run's minutes in which the metric was in a step's band.
    pub fn time_in(self, index: Id) -> String {
        let band = self.bands.get().into_iter().find(|band| band.step == index as usize);
        let (Some(band), Some((outcome, track))) = (band, self.played()) else { return String::new() };
        let minutes = outcome.trace.values[track]
            .iter()
            .filter(|value| band.low <= **value && **value < band.high)
            .count();
        match minutes as f64 / outcome.minutes() as f64 {
            share if minutes > 0 && share < 0.005 => "<1%".to_owned(),
            share => format!("{:.0}%", share * 100.0),
        }
    }

    /// Where the bands start in the user's traffic, at the size that the chart's cursor is on. Empty unless the metric shows that.
    pub fn in_traffic(self) -> String {
        let app = self.group.app;
        let is_busy = self.metric.with(|metric| metric.nature == Nature::Busy);
        let traffic =
            app.read(|design| design.load.traffic.clone().filter(|_| is_busy && !design.load.is_queue));
        let (Some(traffic), Some((outcome, _))) = (traffic, self.played()) else { return String::new() };
        let size = outcome.trace.sizes[app.position.explained(&outcome)];
        let told = |index| {
            words::number(numbers::significant(
                self.start_of(index) / 100.0 * f64::from(size) * traffic.serves,
            ))
        };
        let starts = words::all(
            self.in_order.get().into_iter().filter(|index| self.start_of(*index).is_finite()).map(told),
        );
        format!("With {}, the steps start at {starts} {}.", words::count(size, "instance"), traffic.measure)
    }

    /// A mark at the value that the metric has under the chart's cursor.
    fn cursor(self) -> AnyView {
        let value = self
            .played()
            .map(|(outcome, track)| outcome.trace.values[track][self.group.app.position.explained(&outcome)]);
        row![value.filter(|value| !value.is_nan()).map(|value| view! { <div class="now" title="The value under the chart's cursor" style:left=self.left_of(value)></div> })]
    }

    fn share(self, value: f64) -> f64 {
        (value / self.top.get()).clamp(0.0, 1.0)
    }

    fn left_of(self, value: f64) -> String {
        format!("{}%", self.share(value) * 100.0)
    }

    fn right_of(self, value: f64) -> String {
        self.left_of(self.top.get() - value)
    }

    /// Where the step starts, in the metric's own values.
    fn start_of(self, index: Id) -> f64 {
        let Some(step) = self.steps.with(|steps| steps.steps.get(index as usize).copied()) else {
            return 0.0;
        };
        let condition = self.condition.get();
        numbers::tidy(condition.threshold + step.inner_edge(condition.comparison.is_upward()))
    }

    fn blocks(self) -> AnyView {
        let adjustment = self.steps.with(|steps| steps.adjustment);
        let bands = self.bands.get();
        let largest = bands.iter().map(|band| band.value.abs()).max().unwrap_or(1).max(1) as f64;
        let middle = |band: &Band| self.share(band.low).midpoint(self.share(band.high)) * LEAST_WIDTH;
        let labels = with_room(bands.iter().map(|band| (middle(band), adjustment.label(band.value))));
        list(bands.iter().zip(labels).map(|(band, label)| {
            let share = band.value.abs() as f64 / largest;
            view! {
                <div class="band" class:inward=band.value < 0 style:left=self.left_of(band.low) style:right=self.right_of(band.high)
                    style:height=format!("{}px", 14.0 + 38.0 * share) style=("--share", share.to_string())><b>{label}</b></div>
            }
            .into_any()
        }))
    }

    fn other_tasks(self) -> AnyView {
        let assumptions = self.group.app.read(|design| design.assumptions);
        let mut guides = self.group.with(|group| group.guides(&assumptions));
        let metric = self.metric.get();
        guides.retain(|guide| {
            guide.by.0 != self.alarm && guide.key.same(&metric.key) && guide.band.0 < guide.band.1
        });
        list(guides.into_iter().map(|guide| {
            let name = self.group.with(|group| group.name_of(guide.by.0).to_owned());
            view! {
                <div class="other-band" class:inward=guide.direction == Direction::In title="Another task"
                    style:left=self.left_of(guide.band.0) style:right=self.right_of(guide.band.1)>{name}</div>
            }
            .into_any()
        }))
    }

    /// The values that have room under the strip. The lines below it give them all.
    fn axis(self) -> AnyView {
        let starts = self.in_order.get().into_iter().map(|index| self.start_of(index));
        let values: Vec<f64> =
            starts.filter(|start| start.is_finite()).chain([0.0, self.top.get()]).collect();
        let labels =
            with_room(values.iter().map(|value| (self.share(*value) * LEAST_WIDTH, words::number(*value))));
        list(values.iter().zip(labels).filter_map(|(value, label)| {
            let label = label?;
            Some(view! { <span class="value" style:left=self.left_of(*value)>{label}</span> }.into_any())
        }))
    }

    fn move_start(self, index: Id, wanted: f64) {
        let top = self.top.get_untracked();
        let stop = top / STOPS;
        let to = numbers::tidy((wanted.clamp(0.0, top) / stop).round() * stop);
        let step = (self.steps.ids.0, index + 1);
        self.group.app.apply([Edit::MoveEdge { alarm: self.alarm, step, to, narrowest: stop }]);
    }

    fn handle(self, index: Id) -> AnyView {
        let app = self.group.app;
        let hand = Hand::default();
        let value = Memo::new(move |_| self.start_of(index));
        let pressed = move |event: web_sys::PointerEvent| {
            app.end_gesture();
            event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()).ok();
            self.is_dragging.set(true);
        };
        let moved = move |event: web_sys::PointerEvent| {
            let strip = event_target::<web_sys::Element>(&event).parent_element();
            let Some(strip) = strip.filter(|_| self.is_dragging.get_untracked()) else { return };
            let area = strip.get_bounding_client_rect();
            let share = (f64::from(event.client_x()) - area.left()) / area.width();
            app.in_gesture(hand, move || self.move_start(index, share * self.top.get()));
        };
        let finish = move || {
            self.is_dragging.try_set(false);
            app.end_gesture();
        };
        let key = move |event: web_sys::KeyboardEvent| {
            let stops = match event.key().as_str() {
                "ArrowRight" | "ArrowUp" => 1.0,
                "ArrowLeft" | "ArrowDown" => -1.0,
                "PageUp" => 5.0,
                "PageDown" => -5.0,
                "Escape" if self.is_dragging.get_untracked() => {
                    app.cancel_gesture();
                    return finish();
                }
                _ => return,
            };
            event.prevent_default();
            let wanted = value.get_untracked() + stops * self.top.get_untracked() / STOPS;
            app.in_gesture(hand, move || self.move_start(index, wanted));
        };
        view! {
            <div class="handle" role="slider" tabindex="0" aria-label=format!("Start of step {}", index + 1) title="Drag, or use the arrow keys"
                hidden=move || !value.get().is_finite() aria-valuemin="0" aria-valuemax=move || self.top.get() aria-valuenow=move || value.get()
                style:left=move || self.left_of(value.get())
                on:pointerdown=pressed on:pointermove=moved on:lostpointercapture=move |_| finish() on:blur=move |_| finish() on:keydown=key></div>
        }
        .into_any()
    }
}
