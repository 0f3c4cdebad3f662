//! What the pointer does on the charts: it pins, zooms, moves a threshold or draws the load.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;

use super::Cursor;
use super::handles::move_to;
use crate::chart::scale::Scale;
use crate::chart::{Handle, Stack, Subject};
use crate::web::memo::Memo;
use crate::web::state::{App, Hand};

/// In pixels. Less is a click.
const LEAST_DRAG: f64 = 5.0;

/// A scale is the one at the press: what is dragged may rescale the chart under the pointer.
#[derive(Clone)]
enum Drag {
    /// It becomes `Moving` if it began on a line and goes up or down first.
    Selecting {
        from: (f64, f64),
        to: f64,
        line: Option<Handle>,
    },
    /// `offset` is how far from the line it was grabbed.
    Moving {
        handle: Handle,
        offset: f64,
    },
    Drawing {
        scale: Scale,
        points: Vec<(f64, f64)>,
    },
}

#[derive(Clone, Copy)]
pub struct Pointer {
    app: App,
    cursor: Cursor,
    area: NodeRef<Div>,
    stack: Memo<Option<Arc<Stack>>>,
    is_drawing: RwSignal<bool>,
    drag: RwSignal<Option<Drag>>,
    /// The charts' left and top in the window. A drag keeps those of its press, since a verdict that grows moves the charts.
    corner: StoredValue<(f64, f64)>,
    hand: Hand,
    /// The CSS cursor for what a press would do.
    pub shape: RwSignal<&'static str>,
    /// On the strip of days: how far across the pointer is, and the first minute of its day.
    pub day: RwSignal<Option<(f64, usize)>>,
}

impl Pointer {
    pub fn new(
        app: App,
        cursor: Cursor,
        area: NodeRef<Div>,
        stack: Memo<Option<Arc<Stack>>>,
        is_drawing: RwSignal<bool>,
    ) -> Self {
        Self {
            app,
            cursor,
            area,
            stack,
            is_drawing,
            drag: RwSignal::new(None),
            corner: StoredValue::new((0.0, 0.0)),
            hand: Hand::default(),
            shape: RwSignal::new("crosshair"),
            day: RwSignal::new(None),
        }
    }

    /// From left to right, while a stretch of time is being selected.
    pub fn selection(self) -> Option<(f64, f64)> {
        match self.drag.get()? {
            Drag::Selecting { from: (from, _), to, .. } => Some((from.min(to), from.max(to))),
            Drag::Moving { .. } | Drag::Drawing { .. } => None,
        }
    }

    fn point(self, event: &web_sys::MouseEvent) -> Option<(f64, f64, Arc<Stack>)> {
        if self.drag.with_untracked(Option::is_none) {
            let area = self.area.get_untracked()?.get_bounding_client_rect();
            self.corner.set_value((area.left(), area.top()));
        }
        let (left, top) = self.corner.get_value();
        Some((
            f64::from(event.client_x()) - left,
            f64::from(event.client_y()) - top,
            self.stack.get_untracked()?,
        ))
    }

    /// The scale of the traffic, if the load is being drawn and the pointer is on that chart.
    fn drawn_on(self, y: f64, stack: &Stack) -> Option<Scale> {
        stack
            .panels
            .iter()
            .find(|panel| panel.subject == Subject::Traffic)
            .map(|panel| panel.scale)
            .filter(|scale| self.is_drawing.get_untracked() && (scale.top..=scale.bottom).contains(&y))
    }

    /// `knob` is the handle that was pressed, if it was one.
    pub fn press(self, event: &web_sys::PointerEvent, knob: Option<Handle>) {
        let Some((x, y, stack)) = self.point(event).filter(|_| event.button() == 0) else { return };
        self.app.end_gesture();
        if let Some(day) = stack.overview.as_ref().and_then(|overview| overview.day_at(x, y)) {
            return self.app.position.show(day);
        }
        self.area.get_untracked().and_then(|area| area.set_pointer_capture(event.pointer_id()).ok());
        self.drag.set(Some(match (knob, self.drawn_on(y, &stack)) {
            (Some(handle), _) => Drag::Moving { offset: y - handle.at.1, handle },
            (None, Some(scale)) => Drag::Drawing { scale, points: Vec::new() },
            (None, None) => Drag::Selecting { from: (x, y), to: x, line: stack.handle_at(y).cloned() },
        }));
        if matches!(self.drag.get_untracked(), Some(Drag::Drawing { .. })) {
            self.follow(x, y, &stack);
        }
    }

    pub fn travel(self, event: &web_sys::PointerEvent) {
        let Some((x, y, stack)) = self.point(event) else { return };
        let day = stack.overview.as_ref().and_then(|overview| overview.day_at(x, y));
        let is_on_days = day.is_some();
        self.day.set(day.map(|day| (x, day.start)));
        self.app.position.hover.set(Some(stack.axis.minute_at(x)).filter(|_| !is_on_days));
        if self.app.lit.get_untracked() != stack.spot_at(x, y) {
            self.app.lit.set(stack.spot_at(x, y));
        }
        self.shape.set(match () {
            () if is_on_days => "zoom-in",
            () if self.drawn_on(y, &stack).is_some() => "cell",
            () if stack.handle_at(y).is_some() => "ns-resize",
            () => "crosshair",
        });
        self.follow(x, y, &stack);
    }

    fn follow(self, x: f64, y: f64, stack: &Stack) {
        let (Some(mut drag), app) = (self.drag.get_untracked(), self.app) else { return };
        if let Drag::Selecting { from, to, line: Some(handle) } = &drag
            && (to - from.0).abs() < LEAST_DRAG
            && (y - from.1).abs() >= LEAST_DRAG.max((x - from.0).abs())
        {
            drag = Drag::Moving { offset: from.1 - handle.at.1, handle: handle.clone() };
        }
        match &mut drag {
            Drag::Selecting { to, .. } => *to = x,
            // Back where it was, it has the very value that it had, which need not be a whole step.
            Drag::Moving { handle, offset } if (y - *offset - handle.at.1).abs() < 1.0 => {
                app.in_gesture(self.hand, || ())
            }
            Drag::Moving { handle, offset } => {
                let (handle, to) = (handle.clone(), handle.snapped(handle.scale.value_at(y - *offset)));
                app.in_gesture(self.hand, move || move_to(app, &handle, to));
            }
            Drag::Drawing { scale, points } => {
                let minutes = self.cursor.shown.get_untracked().map_or(1, |outcome| outcome.minutes());
                let serves = app.document.with_untracked(|document| document.design.load.serves());
                points.push((stack.axis.minute_at(x) as f64 / minutes as f64, scale.value_at(y) / serves));
                let points = points.clone();
                app.in_gesture(self.hand, move || {
                    app.edit(|design| points.windows(2).for_each(|pair| design.load.draw(pair[0], pair[1])))
                });
            }
        }
        self.drag.set(Some(drag));
    }

    pub fn release(self) {
        let selection = untrack(|| self.selection());
        self.drag.set(None);
        self.app.end_gesture();
        let (Some((left, right)), Some(stack), Some(outcome)) =
            (selection, self.stack.get_untracked(), self.cursor.shown.get_untracked())
        else {
            return;
        };
        let (first, last) = (stack.axis.minute_at(left), stack.axis.minute_at(right));
        if right - left >= LEAST_DRAG {
            return self.app.position.look_at(first.midpoint(last), last - first, outcome.minutes());
        }
        // A click beside an activity means that activity: a pixel can be many minutes wide.
        let mut starts = outcome.trace.activities().map(|event| event.at);
        let near =
            starts.find(|at| (stack.axis.x(*at) - left).abs() < 3.0 && stack.axis.minutes.contains(at));
        self.app.position.pinned.set(Some(near.unwrap_or(first)));
    }

    /// Takes back what the drag under way has done. False if there is none.
    pub fn cancel(self) -> bool {
        let is_dragging = self.drag.try_update(Option::take).flatten().is_some();
        if is_dragging {
            self.app.cancel_gesture();
        }
        is_dragging
    }
}
