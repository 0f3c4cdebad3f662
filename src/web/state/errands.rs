//! Work that the user asked for once, such as opening a file. Errands take turns, in the order in which they were
//! asked for, so that each finds what the earlier ones did. They are shown while they last, and can be cancelled.

use std::collections::VecDeque;

use js_sys::Array;
use leptos::prelude::*;

use crate::web::worker::{self, Task};
use crate::worker::Job;

struct Errand {
    label: String,
    /// Whether it changes the design.
    is_change: bool,
    /// Whether the user has edited the design since asking for it.
    is_overtaken: bool,
    /// `None` once its turn has come.
    begin: Option<Box<dyn FnOnce()>>,
    task: Option<Task>,
}

#[derive(Clone, Copy)]
pub struct Errands {
    /// It is the turn of the first.
    line: RwSignal<VecDeque<Errand>, LocalStorage>,
    /// Whether the code that runs now is that errand's. What it asks for is then a part of it.
    is_within_turn: StoredValue<bool>,
}

impl Errands {
    pub(super) fn new() -> Self {
        Self { line: RwSignal::new_local(VecDeque::new()), is_within_turn: StoredValue::new(false) }
    }

    /// Does `action` when the earlier errands are done, which is mostly at once.
    pub fn in_turn(self, label: &str, action: impl FnOnce() + 'static) {
        self.join(label, false, Box::new(action));
    }

    /// The same, for an action that changes the design.
    pub fn change_in_turn(self, label: &str, action: impl FnOnce() + 'static) {
        self.join(label, true, Box::new(action));
    }

    /// An errand of one job, which is made when its turn comes.
    pub fn run<J: Job>(
        self,
        label: &str,
        job: impl FnOnce() -> J + 'static,
        then: impl FnOnce(Result<J::Answer, String>) + 'static,
    ) {
        self.in_turn(label, move || self.work(&job(), then));
    }

    /// Within a turn, which then lasts until the job is done.
    pub fn work<J: Job>(self, job: &J, then: impl FnOnce(Result<J::Answer, String>) + 'static) {
        self.work_with(&Array::new(), job, then);
    }

    /// With `files` attached to the job.
    pub fn work_with<J: Job>(
        self,
        files: &Array,
        job: &J,
        then: impl FnOnce(Result<J::Answer, String>) + 'static,
    ) {
        let done = move |result| self.take_turn(Box::new(move || then(result)));
        let task = worker::start_with(files, job, |_| {}, done);
        self.with_first(|first| first.task = Some(task));
    }

    fn join(self, label: &str, is_change: bool, action: Box<dyn FnOnce()>) {
        let label = label.to_owned();
        if self.is_within_turn.get_value() {
            self.with_first(|first| first.label = label);
            return action();
        }
        let errand = Errand { label, is_change, is_overtaken: false, begin: Some(action), task: None };
        self.line.write().push_back(errand);
        self.begin_first();
    }

    fn with_first<T>(self, change: impl FnOnce(&mut Errand) -> T) -> Option<T> {
        self.line.write().front_mut().map(change)
    }

    fn begin_first(self) {
        if let Some(begin) = self.with_first(|first| first.begin.take()).flatten() {
            self.take_turn(begin);
        }
    }

    fn take_turn(self, action: Box<dyn FnOnce()>) {
        self.with_first(|first| first.task = None);
        self.is_within_turn.set_value(true);
        untrack(action);
        self.is_within_turn.set_value(false);
        if self.with_first(|first| first.task.is_none()) == Some(true) {
            self.line.write().pop_front();
            self.begin_first();
        }
    }

    pub fn cancel(self, label: &str) {
        self.line.write().retain(|errand| errand.label != label);
        self.begin_first();
    }

    pub(super) fn note_edit(self) {
        self.line.write_untracked().iter_mut().for_each(|errand| errand.is_overtaken = true);
    }

    /// Cancels the last change, if nothing was edited after it. That is how it is undone before it has arrived.
    pub(super) fn take_back_change(self) -> bool {
        let is_open = |errand: &Errand| errand.is_change && !errand.is_overtaken;
        let Some(last) = self.line.with_untracked(|line| line.iter().rposition(is_open)) else {
            return false;
        };
        self.line.write().remove(last);
        self.begin_first();
        true
    }

    /// Whether a change to the design is still on its way.
    pub fn is_changing(self) -> bool {
        self.line.with(|line| line.iter().any(|errand| errand.is_change))
    }

    pub fn is_idle(self) -> bool {
        self.line.with(VecDeque::is_empty)
    }

    pub fn labels(self) -> Vec<String> {
        self.line.with(|line| line.iter().map(|errand| errand.label.clone()).collect())
    }
}
