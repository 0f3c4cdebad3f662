//! Sends jobs to the worker, and brings their answers back.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::host;
use super::memo::{Memo, derived};
use crate::worker::{Job, Weight, decode, encode};

/// A job that is under way. Dropping it cancels the job.
pub struct Task(u32);

impl Drop for Task {
    fn drop(&mut self) {
        host::stop_work(self.0);
    }
}

/// `on_progress` gets the share that is done, from the jobs that can tell.
pub fn start<J: Job>(
    job: &J,
    on_progress: impl Fn(f64) + 'static,
    on_done: impl FnOnce(Result<J::Answer, String>) + 'static,
) -> Task {
    start_with(&js_sys::Array::new(), job, on_progress, on_done)
}

/// With `files` attached to the job.
pub fn start_with<J: Job>(
    files: &js_sys::Array,
    job: &J,
    on_progress: impl Fn(f64) + 'static,
    on_done: impl FnOnce(Result<J::Answer, String>) + 'static,
) -> Task {
    let mut pieces = Vec::new();
    let mut on_done = Some(on_done);
    let listener = move |kind: String, bytes: Vec<u8>| {
        let result = match kind.as_str() {
            "progress" => return on_progress(decode(&bytes).unwrap_or(0.0)),
            "piece" => return pieces.push(decode::<J::Piece>(&bytes)),
            "answer" => decode(&bytes).and_then(|mut answer| {
                for piece in pieces.drain(..) {
                    J::put_back(&mut answer, piece?);
                }
                Ok(answer)
            }),
            _ => Err(String::from_utf8_lossy(&bytes).into_owned()),
        };
        drop(bytes);
        if let Some(on_done) = on_done.take() {
            on_done(result);
        }
    };
    send(J::NAME, J::WEIGHT, encode(job), files, Box::new(listener))
}

fn send(
    name: &str,
    weight: Weight,
    bytes: Vec<u8>,
    files: &js_sys::Array,
    listener: Box<dyn FnMut(String, Vec<u8>)>,
) -> Task {
    Task(host::start_work(
        name,
        bytes,
        files,
        weight == Weight::Run,
        weight == Weight::Study,
        Closure::wrap(listener).into_js_value(),
    ))
}

pub async fn ask<J: Job>(job: J) -> Result<J::Answer, String> {
    let (sender, receiver) = futures_channel::oneshot::channel();
    let _task = start(&job, |_| {}, move |result| _ = sender.send(result));
    receiver.await.map_err(|_| "The work was stopped.")?
}

/// The pause before a job, and then the job. Dropping them stops both.
type Pending = (Timeout, Rc<RefCell<Option<Task>>>);

/// Something that the worker derives. It is worked out again whenever its job changes.
pub struct Remote<T> {
    /// Counts the jobs. `None` while there is none.
    asked: Memo<Option<usize>>,
    /// With the count of the job that it answers.
    reply: RwSignal<Option<(usize, Result<T, String>)>>,
    pub progress: RwSignal<f64>,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: Clone + Send + Sync + 'static> Remote<T> {
    /// Each job waits for `pause` milliseconds, in case another takes its place.
    pub fn new<J: Job>(
        pause: u32,
        job: impl Fn() -> Option<J> + Send + Sync + 'static,
        finish: fn(&J, J::Answer) -> T,
    ) -> Self {
        let counted = derived(move |last: Option<&(usize, _)>| {
            (last.map_or(0, |(count, _)| count + 1), job().map(Arc::new))
        });
        let asked = Memo::new(move |_| counted.with(|(count, job)| job.as_ref().map(|_| *count)));
        let (reply, progress) = (RwSignal::new(None), RwSignal::new(0.0));
        Effect::new(move |last: Option<Option<Pending>>| {
            drop(last);
            let (count, Some(job)) = counted.get() else {
                reply.maybe_update(|reply| reply.take().is_some());
                return None;
            };
            progress.set(0.0);
            let task = Rc::new(RefCell::new(None));
            let (slot, sent) = (task.clone(), job.clone());
            let done = move |result: Result<J::Answer, String>| {
                reply.try_set(Some((count, result.map(|answer| finish(&job, answer)))));
            };
            let begin = move || {
                *slot.borrow_mut() = Some(start(&*sent, move |share| _ = progress.try_set(share), done))
            };
            Some((Timeout::new(pause, begin), task))
        });
        Self { asked, reply, progress }
    }

    /// The answer to the present job, once it has come.
    pub fn fresh(self) -> Option<Result<T, String>> {
        self.latest().filter(|_| !self.is_working())
    }

    /// The last answer, which may be to an earlier job.
    pub fn latest(self) -> Option<Result<T, String>> {
        self.asked.get()?;
        self.reply.get().map(|(_, result)| result)
    }

    pub fn is_working(self) -> bool {
        let answered = self.reply.with(|reply| reply.as_ref().map(|(count, _)| *count));
        self.asked.get().is_some_and(|asked| Some(asked) != answered)
    }
}
