//! A survey of many settings. Its rows fill in one batch after another, and it lasts while a row is open as a design.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use leptos::prelude::{
    GetUntracked, GetValue, LocalStorage, RwSignal, Set, SetValue, StoredValue, Update, UpdateValue,
    WithUntracked, WithValue, window,
};
use web_sys::Blob;

use super::App;
use crate::design::Document;
use crate::estate::{Input, Row, Unread};
use crate::web::host;
use crate::web::worker::{self, Task};
use crate::worker::jobs::{FindLeads, JudgeRows, Leads, MakeEstate, OpenRow};

/// Rows in one job, while they are first judged. A search takes long enough to be a job of its own.
const BATCH: usize = 4;
const MOST_WORKERS: usize = 4;

#[derive(Clone, Copy)]
pub struct Survey {
    pub is_shown: RwSignal<bool>,
    pub is_sample: RwSignal<bool>,
    /// One for each lead, once it has been judged.
    pub rows: RwSignal<Vec<Option<Arc<Row>>>>,
    pub unread: RwSignal<Vec<Unread>>,
    /// The design of each row that has been edited, with its id.
    pub edited: RwSignal<HashMap<usize, (Document, String)>>,
    files: StoredValue<Vec<(Input, Blob)>, LocalStorage>,
    found: StoredValue<Leads>,
    /// The batches that are still to be started, each with whether it is searched.
    waiting: StoredValue<VecDeque<(Vec<usize>, bool)>>,
    tasks: StoredValue<HashMap<usize, Task>>,
    /// The row that the open design is of.
    open_row: StoredValue<Option<usize>>,
}

impl Survey {
    pub(super) fn new() -> Self {
        Self {
            is_shown: RwSignal::default(),
            is_sample: RwSignal::default(),
            rows: RwSignal::default(),
            unread: RwSignal::default(),
            edited: RwSignal::default(),
            files: StoredValue::new_local(Vec::new()),
            found: StoredValue::default(),
            waiting: StoredValue::default(),
            tasks: StoredValue::default(),
            open_row: StoredValue::default(),
        }
    }

    fn attached(self) -> js_sys::Array {
        self.files.with_value(|files| files.iter().map(|(_, blob)| blob).collect())
    }

    /// The designs of edited rows stay among the saved ones.
    pub fn clear(self) {
        self.tasks.set_value(HashMap::new());
        self.files.set_value(Vec::new());
        self.found.set_value(Leads::default());
        self.open_row.set_value(None);
        self.edited.set(HashMap::new());
        self.rows.set(Vec::new());
        self.unread.set(Vec::new());
        self.is_sample.set(false);
    }
}

impl App {
    pub fn show_survey(self) {
        self.note_edited_row();
        self.dialog.set(None);
        self.notice.set(None);
        self.survey.is_shown.set(true);
    }

    /// For when another design is opened.
    pub(super) fn leave_survey(self) {
        self.note_edited_row();
        self.survey.open_row.set_value(None);
        self.survey.is_shown.set(false);
    }

    /// A design has an id from its first edit on.
    fn note_edited_row(self) {
        if let Some((row, id)) = self.survey.open_row.get_value().zip(self.saving.id.get_untracked()) {
            self.survey.edited.update(|edited| _ = edited.insert(row, (self.document.get_untracked(), id)));
        }
    }

    pub fn survey_sample(self) {
        let job = move || MakeEstate { now: self.now };
        self.errands.run("Making up an estate", job, move |result| match result {
            Ok(files) => self.survey_anew(
                files
                    .into_iter()
                    .map(|(path, text)| (Input { path, root: "made-up".to_owned() }, host::blob_of(&text)))
                    .collect(),
                true,
            ),
            Err(cause) => self.complain(cause),
        });
    }

    /// While the survey is shown, they join the files that it has.
    pub fn add_to_survey(self, added: Vec<(Input, Blob)>) {
        let survey = self.survey;
        self.errands.in_turn("Reading the files", move || {
            let mut files = if survey.is_shown.get_untracked() && !survey.is_sample.get_untracked() {
                survey.files.get_value()
            } else {
                Vec::new()
            };
            files.retain(|(input, _)| added.iter().all(|(other, _)| other != input));
            files.extend(added);
            self.survey_anew(files, false);
        });
    }

    /// The last survey stays until this one has found a setting.
    fn survey_anew(self, files: Vec<(Input, Blob)>, is_sample: bool) {
        let survey = self.survey;
        let job = FindLeads {
            inputs: files.iter().map(|(input, _)| input.clone()).collect(),
            project: host::new_id(),
            now: self.now,
        };
        let attached = files.iter().map(|(_, blob)| blob).collect();
        self.show_survey();
        self.errands.work_with(&attached, &job, move |result| {
            let found = match result {
                Ok(found) if found.leads.is_empty() => {
                    let causes: String =
                        found.unread.iter().take(3).map(|unread| format!(" {}", unread.words())).collect();
                    return self.complain(format!(
                        "There is no autoscale setting and no scaling group in these files.{causes}"
                    ));
                }
                Ok(found) => found,
                Err(cause) => return self.complain(cause),
            };
            survey.clear();
            survey.is_sample.set(is_sample);
            survey.files.set_value(files);
            survey.unread.set(found.unread.clone());
            survey.rows.set(vec![None; found.leads.len()]);
            let all: Vec<usize> = (0..found.leads.len()).collect();
            survey.waiting.set_value(all.chunks(BATCH).map(|batch| (batch.to_vec(), false)).collect());
            survey.found.set_value(found);
            self.keep_workers_busy();
        });
    }

    fn keep_workers_busy(self) {
        for lane in 0..(window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS) {
            if self.survey.tasks.with_value(|tasks| !tasks.contains_key(&lane)) {
                self.judge_next(lane);
            }
        }
    }

    fn judge_next(self, lane: usize) {
        let survey = self.survey;
        let Some((batch, is_improved)) = survey.waiting.try_update_value(VecDeque::pop_front).flatten()
        else {
            return;
        };
        let leads =
            survey.found.with_value(|found| batch.iter().map(|index| found.leads[*index].clone()).collect());
        let job = JudgeRows { leads, is_improved, now: self.now };
        let done = move |result: Result<Vec<Row>, String>| {
            for (place, index) in batch.into_iter().enumerate() {
                let row = result.as_ref().map(|rows| rows[place].clone()).unwrap_or_else(|cause| {
                    Row::unjudged(
                        survey.found.with_value(|found| found.leads[index].document.design.name.clone()),
                        cause.clone(),
                    )
                });
                if row.awaits_search {
                    survey.waiting.update_value(|waiting| waiting.push_back((vec![index], true)));
                }
                survey.rows.update(|rows| rows[index] = Some(Arc::new(row)));
            }
            survey.tasks.update_value(|tasks| _ = tasks.remove(&lane));
            self.keep_workers_busy();
        };
        let task = worker::start_with(&survey.attached(), &job, |_| {}, done);
        survey.tasks.update_value(|tasks| _ = tasks.insert(lane, task));
    }

    /// A row that has been edited comes back with its edits, unless its change is asked for. They then stay among the saved designs.
    pub fn open_row(self, index: usize, takes_change: bool) {
        let files = self.survey.files.get_value();
        self.errands.in_turn(super::OPENING, move || {
            if self.survey.files.with_value(|now| *now == files) {
                self.open_row_now(index, takes_change);
            } else {
                self.complain("The survey has other files now. Choose the row again.");
            }
        });
    }

    fn open_row_now(self, index: usize, takes_change: bool) {
        let survey = self.survey;
        self.note_edited_row();
        let (lead, held) = survey.found.with_value(|found| {
            let lead = found.leads[index].clone();
            let held = lead.code.as_ref().map(|code| found.projects[code.project].clone());
            (lead, held)
        });
        let show = move |document, id| {
            held.into_iter().for_each(|held| self.project.hold(held));
            self.switch_to(document, id);
            self.tab.set(super::Tab::Preview);
            survey.open_row.set_value(Some(index));
        };
        if let Some((document, id)) =
            survey.edited.with_untracked(|edited| edited.get(&index).cloned()).filter(|_| !takes_change)
        {
            show(document, Some(id));
            return self.tell("This row opens with your edits.");
        }
        let is_improved =
            survey.rows.with_untracked(|rows| rows[index].as_ref().is_some_and(|row| !row.awaits_search));
        let job = OpenRow { lead, is_improved, takes_change, now: self.now };
        self.errands.work_with(&survey.attached(), &job, move |result| match result {
            Ok((document, remarks)) => {
                show(document, None);
                self.remark(&remarks);
            }
            Err(cause) => self.complain(cause),
        });
    }
}
