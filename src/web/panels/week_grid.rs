//! Seven days of what is in force. Dragging, or the keyboard, creates and resizes windows.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::azure;
use crate::design::{Edit, Policy};
use crate::finding::Id;
use crate::sim::overlay::{Entry, Timetable};
use crate::time::{self, DAY, HOUR, Minute, Span, TimeOfDay, WEEK, Weekly, Zone};
use crate::web::controls::{Control, Options, div, list, live, nothing, row, span, when};
use crate::web::editor::tone_class;
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::{App, Hand};

const SNAP: i64 = 15;
/// Blocks, and runs of tasks, in one day. A denser schedule is beyond reading anyway.
const MOST_BLOCKS: usize = 100;

/// A day of the week and a minute of it.
type Point = (i64, i64);

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Create { from: Point, to: Point },
    Resize { item: Id, end: bool, from: Point, lasts: i64 },
}

#[derive(Clone, Copy)]
struct Grid {
    app: App,
    monday: RwSignal<Minute>,
    timetable: Memo<Result<Arc<Timetable>, String>>,
    /// The items whose window has edges to drag.
    resizable: Memo<Vec<Id>>,
    drag: RwSignal<Option<Drag>>,
    /// On Alibaba, the alarm whose effective period a new window becomes.
    alarm: Memo<Option<Id>>,
}

fn within_day((day, minute): Point) -> Point {
    (day, minute.clamp(0, DAY))
}

fn percent(minutes: i64) -> String {
    format!("{}%", minutes as f64 * 100.0 / DAY as f64)
}

/// For each label, by its minute of the day and its length, the first line on which it covers no other. `None` if there is none.
fn lines_of_labels(labels: impl Iterator<Item = (i64, usize)>) -> Vec<Option<usize>> {
    const MINUTES_A_LETTER: i64 = 18;
    let mut taken: [Vec<(i64, i64)>; 3] = Default::default();
    let place = |(at, letters): (i64, usize)| {
        let width = (letters as i64 + 2) * MINUTES_A_LETTER;
        // A label in the second half of the day stands to the left of its mark.
        let (left, right) = if at > DAY / 2 { (at - width, at) } else { (at, at + width) };
        let line = taken.iter().position(|line| line.iter().all(|(from, to)| right < *from || *to < left))?;
        taken[line].push((left, right));
        Some(line)
    };
    labels.map(place).collect()
}

pub fn grid(
    app: App,
    monday: RwSignal<Minute>,
    week: Memo<Span>,
    timetable: Memo<Result<Arc<Timetable>, String>>,
) -> AnyView {
    let alarms = Memo::new(move |_| {
        app.read(|design| {
            design.policy().alibaba().map(|group| {
                group
                    .alarms
                    .iter()
                    .map(|alarm| (alarm.id.to_string(), alarm.name.clone()))
                    .collect::<Options>()
            })
        })
    });
    let chosen = RwSignal::new(String::new());
    let alarm = Memo::new(move |_| {
        alarms
            .get()
            .and_then(|all| all.iter().find(|(id, _)| *id == chosen.get()).or(all.first())?.0.parse().ok())
    });
    let resizable = Memo::new(move |_| {
        let Ok(timetable) = timetable.get() else { return Vec::new() };
        let mut items: Vec<Id> = timetable.spans.iter().map(|entry| entry.item).collect();
        items.dedup();
        items.retain(|item| app.read(|design| design.policy().window_of(*item).is_some()));
        items
    });
    let grid = Grid { app, monday, timetable, resizable, drag: RwSignal::new(None), alarm };
    let clocks = live(move || {
        let (shown, start) = (app.zone(), week.get().start);
        let zones =
            [shown.clone()].into_iter().chain(app.zones.get().into_iter().filter(|zone| *zone != shown));
        list(zones.map(|zone| {
            let hours = (0..8).map(|third| {
                span(
                    "",
                    TimeOfDay::from_minutes(
                        third * 3 * HOUR + zone.offset_at(start) - shown.offset_at(start),
                    )
                    .to_string(),
                )
            });
            div("day clock", row![span("day-name", zone.city()), div("hours", list(hours))])
        }))
    });
    let hint = when(
        Memo::new(move |_| alarms.with(|alarms| alarms.as_ref().map(Vec::is_empty))),
        move |no_alarms| {
            let keys = ". By keyboard: the arrows move, Shift with the arrows selects, and Enter confirms.";
            let control = Control::loose(
                ("Task to set", "Dragging on the grid sets this task's effective period."),
                move || alarm.get().unwrap_or(0).to_string(),
            );
            match no_alarms {
                None => row!["Drag to add a condition, or drag an edge to resize one", keys],
                Some(false) => row![
                    "Drag to set the effective period of ",
                    control.select(
                        Signal::derive(move || alarms.get().unwrap_or_default()),
                        Box::new(move |id| chosen.set(id.to_owned()))
                    ),
                    keys
                ],
                Some(true) => nothing(),
            }
        },
    );
    let problem = live(move || {
        grid.timetable.get().err().map_or_else(nothing, |why| div("callout warning", row![why]))
    });
    row![problem, div("week", row![clocks, grid.days()]), div("hint", hint)]
}

impl Grid {
    fn days(self) -> AnyView {
        let (app, hand) = (self.app, Hand::default());
        // A verdict that grows moves the grid, so a drag is measured from where the grid was at its press.
        let top = StoredValue::new(0.0);
        let point = move |event: &web_sys::PointerEvent| {
            let days = event.current_target()?.unchecked_into::<web_sys::Element>();
            let (whole, track) = (
                days.get_bounding_client_rect(),
                days.query_selector(".track").ok()??.get_bounding_client_rect(),
            );
            if event.type_() == "pointerdown" {
                top.set_value(whole.top());
            }
            let day = ((f64::from(event.client_y()) - top.get_value()) / whole.height() * 7.0) as i64;
            let slot = ((f64::from(event.client_x()) - track.left()) / track.width() * (DAY / SNAP) as f64)
                .round() as i64;
            Some((days, (day.clamp(0, 6), slot * SNAP)))
        };
        let pressed = move |event: web_sys::PointerEvent| {
            let Some((days, at)) = point(&event).filter(|_| event.button() == 0) else { return };
            days.set_pointer_capture(event.pointer_id()).ok();
            // An edge has already said what is being dragged.
            self.drag.update(|drag| {
                *drag = drag
                    .filter(|drag| matches!(drag, Drag::Resize { .. }))
                    .or(Some(Drag::Create { from: within_day(at), to: within_day(at) }))
            });
        };
        let moved = move |event: web_sys::PointerEvent| match (
            point(&event).filter(|_| event.buttons() == 1),
            self.drag.get_untracked(),
        ) {
            (Some((_, to)), Some(Drag::Create { from, .. })) => {
                self.drag.set(Some(Drag::Create { from, to: within_day(to) }))
            }
            (Some((_, to)), Some(Drag::Resize { item, end, from, lasts })) => {
                // Past midnight, an edge goes on in the next row. Further rows are only the pointer straying.
                let (across, down) = (to.1 - from.1, (to.0 - from.0).clamp(-1, 1) * DAY);
                let by = if (across + down).abs() < across.abs() { across + down } else { across };
                app.in_gesture(hand, move || self.resize((item, end, lasts), by));
            }
            _ => {}
        };
        let released = move |_| {
            self.create();
            app.end_gesture();
        };
        let days = (0..7).map(|day| self.day(day)).collect_view();
        view! { <div class="days-of-week" on:pointerdown=pressed on:pointermove=moved on:pointerup=released on:pointercancel=move |_| self.drag.set(None)>{days}</div> }.into_any()
    }

    fn create(self) {
        let Some(Drag::Create { from, to }) = self
            .drag
            .try_update(Option::take)
            .flatten()
            .filter(|drag| !matches!(drag, Drag::Create { from, to } if from.1 == to.1))
        else {
            return;
        };
        let (window, zone) = (Weekly::swept(from, to), self.app.zone().name().to_owned());
        let edit: Option<Edit> = self.app.read(|design| match design.policy() {
            Policy::Azure(_) => Some(
                azure::Edit::AddWindow { name: "New condition".to_owned(), window, zone, floor: None }.into(),
            ),
            Policy::Alibaba(group) => {
                Some(group.with_window(self.alarm.get()?, window, Some(&zone), self.app.now)?.into())
            }
        });
        self.app.apply(edit);
    }

    /// `lasts` is the length on the grid, which stands in for a window that has no end yet.
    fn resize(self, (item, end, lasts): (Id, bool, i64), by: i64) {
        let edits = self.app.read(|design| {
            let window = design.policy().window_of(item)?.with_edge_moved(end, by, lasts, SNAP);
            Some(design.policy().with_window(item, window, self.app.now))
        });
        self.app.apply(edits.unwrap_or_default());
    }

    fn day(self, day: i64) -> AnyView {
        let midnight = move || self.monday.get() + day * DAY;
        let key = move |event: web_sys::KeyboardEvent| {
            let (from, to) = if let Some(Drag::Create { from, to }) = self.drag.get() {
                (from, to)
            } else {
                ((day, 9 * HOUR), (day, 9 * HOUR))
            };
            let to = match event.key().as_str() {
                "ArrowRight" => (to.0, (to.1 + 2 * SNAP).min(DAY)),
                "ArrowLeft" => (to.0, (to.1 - 2 * SNAP).max(0)),
                "ArrowDown" => ((to.0 + 1).min(6), to.1),
                "ArrowUp" => ((to.0 - 1).max(0), to.1),
                "Enter" => return self.create(),
                "Escape" | "Tab" => return self.drag.set(None),
                _ => return,
            };
            event.prevent_default();
            self.drag.set(Some(Drag::Create { from: if event.shift_key() { from } else { to }, to }));
        };
        let selection = live(move || match self.drag.get() {
            Some(Drag::Create { from, to }) => {
                let window = Weekly::swept(from, to);
                let (start, length) =
                    (window.start.minutes(), window.length.filter(|_| from.1 != to.1).map_or(0, i64::from));
                let text = format!("{}–{}", window.start, TimeOfDay::from_minutes(start + length));
                let piece = |start: i64, end: i64, text: String| {
                    view! { <div class="new-window" role="status" style:left=percent(start) style:width=percent(end - start)>{text}</div> }
                };
                let from_yesterday = day > 0 && window.days.has(day - 1) && start + length > DAY;
                row![
                    window.days.has(day).then(|| piece(start, (start + length).min(DAY), text)),
                    from_yesterday.then(|| piece(0, start + length - DAY, String::new()))
                ]
            }
            _ => nothing(),
        });
        let name = move || time::digits_of(midnight()).format("%a %-d %b").to_string();
        view! {
            <div class="day">
                <span class="day-name">{name}</span>
                <div class="track" tabindex="0" role="group" aria-label=name on:keydown=key>{live(move || self.contents(day, midnight()))}{selection}</div>
            </div>
        }
        .into_any()
    }

    fn contents(self, day: i64, midnight: Minute) -> AnyView {
        let (zone, Ok(timetable)) = (self.app.zone(), self.timetable.get()) else { return nothing() };
        let today = Span::new(zone.instant(midnight), zone.instant(midnight + DAY));
        let across = |at: Minute| if at >= today.end { DAY } else { zone.wall(at) - midnight };
        let rows = timetable.spans.iter().map(|entry| entry.row + 1).max().unwrap_or(1);
        let spans = timetable.spans.iter().filter_map(|entry| Some((entry, entry.when.overlap(today)?)));
        let firings = timetable.firings.iter().filter(|entry| today.contains(entry.when));
        let left_out = spans.clone().skip(MOST_BLOCKS).count() + firings.clone().skip(MOST_BLOCKS).count();
        let blocks = spans.take(MOST_BLOCKS).map(|(entry, part)| {
            let (start, end) = (across(part.start), across(part.end).max(across(part.start) + 1));
            let label = format!("{} · {}", entry.name, entry.effect);
            let title = format!("{label}, {} to {}", zone.moment(entry.when.start), zone.moment(entry.when.end));
            let resizable = self.resizable.with(|items| items.contains(&entry.item));
            let edge = |is_end, at, is_own: bool| if resizable && is_own { self.edge(entry, day, is_end, at) } else { nothing() };
            view! {
                <div class=format!("block {}", tone_class(entry.tone)) title=title style:left=percent(start) style:width=percent(end - start) style:top=format!("{}px", entry.row * 26)>
                    {edge(false, start, part.start == entry.when.start)}<span>{label}</span>{edge(true, end, part.end == entry.when.end)}
                </div>
            }
            .into_any()
        });
        let mark = |class: &'static str, at: Minute, text: String, title: String, line: usize| {
            view! { <div class=class class:late={across(at) > DAY / 2} title=title style:left=percent(across(at)) style:bottom=format!("{}px", line * 18)><span>{text}</span></div> }.into_any()
        };
        let firings: Vec<_> = firings.take(MOST_BLOCKS).collect();
        let lines =
            lines_of_labels(firings.iter().map(|entry| (across(entry.when), entry.effect.chars().count())));
        let firing_lines = lines.iter().map(|line| line.unwrap_or(0) + 1).max().unwrap_or(0);
        let firings = firings.iter().zip(&lines).map(|(entry, line)| {
            let title = format!("{} at {}: {}", entry.name, zone.clock(entry.when), entry.effect);
            mark(
                "firing",
                entry.when,
                line.map_or(String::new(), |_| entry.effect.clone()),
                title,
                line.unwrap_or(0),
            )
        });
        let changes = self.app.zones.get().into_iter().flat_map(|other: Zone| {
            other
                .changes(Span::new(today.start - 1, today.end))
                .into_iter()
                .map(move |(at, by)| (at, by, other.city()))
        });
        let changes = changes.map(|(at, by, city)| {
            mark(
                "clock-change",
                at,
                format!("{city} moves {}", if by > 0 { "forward" } else { "back" }),
                String::new(),
                0,
            )
        });
        let height = rows * 26 + 18 * firing_lines.max(usize::from(!timetable.firings.is_empty()));
        let rest = (left_out > 0).then(|| {
            div(
                "conversion",
                row![format!("{} more on this day are not drawn.", crate::words::number(left_out as f64))],
            )
        });
        view! { <div style:height=format!("{}px", height.max(26))>{list(blocks)}{list(firings)}{list(changes)}</div>{rest} }.into_any()
    }

    fn edge(self, entry: &Entry<Span>, day: i64, end: bool, at: i64) -> AnyView {
        let (item, lasts) = (entry.item, entry.when.minutes());
        // By its minute of the week, so that the focus can follow it from one day into the next.
        let name = move |by: i64| format!("{item}-{end}-{}", (day * DAY + at + by).rem_euclid(WEEK));
        let key = move |event: web_sys::KeyboardEvent| {
            event.stop_propagation();
            let Some((_, by)) =
                [("ArrowRight", SNAP), ("ArrowLeft", -SNAP)].into_iter().find(|(key, _)| *key == event.key())
            else {
                return;
            };
            event.prevent_default();
            self.resize((item, end, lasts), by);
            let places = [by, 0].map(|by| format!("[data-edge='{}']", name(by)));
            host::reveal(places.into_iter().chain([format!("[data-edge^='{item}-{end}-']")]).collect());
        };
        view! {
            <div class="edge" class:end=end role="slider" tabindex="0" data-edge=name(0) aria-label=format!("{} of {}", if end { "End" } else { "Start" }, entry.name)
                aria-valuemin="0" aria-valuemax=DAY aria-valuenow=at aria-valuetext=TimeOfDay::from_minutes(at).to_string()
                on:pointerdown=move |_| self.drag.set(Some(Drag::Resize { item, end, from: (day, (at + SNAP / 2) / SNAP * SNAP), lasts })) on:keydown=key></div>
        }
        .into_any()
    }
}
