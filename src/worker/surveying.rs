//! The jobs of a survey. Their files stay with the browser, and are read a piece at a time.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use wasm_bindgen::prelude::*;

use super::jobs::{FindLeads, JudgeRows, Leads, OpenRow};
use crate::design::Document;
use crate::estate::{Lead, Row, Shelf, Sorted, Source, Stream, judging};
use crate::project::{Given, Project};
use crate::source::files::Files;

/// Each read is a call into the browser, and most files are read no further than their start.
const BUFFER_BYTES: usize = 32 * 1024;

// `public/worker.js` provides them.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = attachedSize)]
    fn attached_size(index: usize) -> f64;

    #[wasm_bindgen(catch, js_name = readAttached)]
    fn read_attached(index: usize, start: f64, into: &mut [u8]) -> Result<usize, JsValue>;
}

struct Attachments;

impl Source for Attachments {
    fn open(&self, index: usize) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, Attached { index, position: 0 })))
    }
}

struct Attached {
    index: usize,
    position: u64,
}

impl Read for Attached {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = read_attached(self.index, self.position as f64, into)
            .map_err(|_| io::Error::other("it has moved or changed since it was opened"))?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Attached {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => (attached_size(self.index) as u64).checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The leads go to `send`, and not into the answer.
pub fn find_leads(job: FindLeads, send: impl FnMut(&Lead)) -> Result<Leads, String> {
    let mut shelf = Shelf::new(&Attachments);
    let mut sorted = Sorted::of(&job.inputs, &mut shelf)?;
    let (mut projects, mut held) = (Vec::new(), Vec::new());
    for (index, files) in sorted.code(&mut shelf, |_| true).into_iter().enumerate() {
        let mut project = Project::search(&Files::new(files.clone()), "", &Given::default(), job.now)?;
        let name = format!("{}-{index}", job.project);
        for origin in project.opened.iter_mut().filter_map(|opened| opened.document.origin.as_mut()) {
            std::sync::Arc::make_mut(origin).project.clone_from(&name);
        }
        held.push(super::opening::held(&name, files, &project));
        projects.push(project);
    }
    let (leads, unread) = sorted.joined(&projects, job.now);
    leads.iter().for_each(send);
    Ok(Leads { leads: Vec::new(), unread, projects: held })
}

pub fn judge_rows(job: JudgeRows) -> Result<Vec<Row>, String> {
    let mut shelf = Shelf::new(&Attachments);
    let judge = if job.is_improved { judging::improved_row } else { judging::row };
    Ok(job.leads.iter().map(|lead| judge(lead, &mut shelf, job.now)).collect())
}

pub fn open_row(job: OpenRow) -> Result<(Document, Vec<String>), String> {
    Ok(judging::opened(&job.lead, &mut Shelf::new(&Attachments), job.is_improved, job.takes_change, job.now))
}
