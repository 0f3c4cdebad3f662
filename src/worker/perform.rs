//! Does the jobs that the page sends.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::jobs::*;
use super::run::{Ran, Run};
use super::{Job, Json, decode, encode, surveying};
use crate::assess::{Assessment, Impact, Trials, Verdict, history};
use crate::azure::Kind;
use crate::design::{Design, Document, Edit};
use crate::export::{Extras, Format, Request, Unexportable};
use crate::project::{Given, files_of, forgetting_files, values};
use crate::report::review::{Readers, ReviewDocument};
use crate::sim::Summary;
use crate::source::files::Files;
use crate::time::{Minute, Zone};
use crate::workload::reader;
use crate::{estate, manual, search, source};

const MOST_INCIDENTS: usize = 100;

#[wasm_bindgen]
extern "C" {
    /// `public/worker.js` provides it.
    #[wasm_bindgen(js_name = tellPage)]
    fn tell_page(kind: &str, bytes: &[u8]);
}

/// Runs once, as the worker loads.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        tell_page("crashed", format!("Scalewright has a fault of its own: {panic}").as_bytes());
    }));
}

#[wasm_bindgen]
pub fn work(name: &str, bytes: Vec<u8>) {
    match name {
        Open::NAME => answer(bytes, super::opening::open),
        ReadDesign::NAME => answer(bytes, |job: ReadDesign| Document::from_json(&job.text)),
        ReadMetrics::NAME => answer(bytes, |job: ReadMetrics| {
            Ok(reader::read(job.file.name(), &job.file.bytes, &job.options, &mut progress()))
        }),
        Choose::NAME => answer(bytes, super::opening::choose),
        ListInputs::NAME => answer(bytes, |ListInputs { document, held, shown }| {
            Ok(values::inputs(&document, &files_of(&document, offered(&held).as_ref())?, shown)?)
        }),
        ForgetFiles::NAME => {
            answer(bytes, |job: ForgetFiles| Ok((forgetting_files(&job.document), Vec::new())))
        }
        TypeValue::NAME => answer(bytes, |TypeValue { mut document, held, name, text, now }| {
            let files = files_of(&document, offered(&held).as_ref())?;
            let given = Given { values_files: Vec::new(), typed: vec![(name, text)] };
            let remarks = values::give(&mut document, &files, &given, now)?;
            Ok((document, remarks))
        }),
        Check::NAME => answer(bytes, |Check { document: Document { design, .. }, now }| {
            Ok(design.policy().check(&design.context(now)))
        }),
        Run::NAME => answer(bytes, |job: Run| {
            Ran::of(&job.document.design, &mut |piece| tell_page("piece", &encode(&piece)))
        }),
        Try::NAME => answer(bytes, |Try { document: Document { design, .. } }| {
            // The scenarios come first, so that the design's own run is not held meanwhile.
            let mut trials = Trials::of_scenarios(&design)?.completed(&design, &design.run()?);
            let count = trials.incidents.len();
            trials.incidents.truncate(MOST_INCIDENTS);
            Ok((trials, count))
        }),
        TakeHistory::NAME => answer(bytes, |TakeHistory { mut document, logs }| {
            let logs: Vec<(String, String)> =
                logs.iter().map(|log| (log.name().to_owned(), source::decode(&log.bytes).0.into())).collect();
            let remarks = document.design.take_history(&logs)?;
            Ok((document, remarks))
        }),
        Calibrate::NAME => answer(bytes, |job: Calibrate| history::calibrate(&job.document.design).map(Json)),
        Mend::NAME => answer(bytes, |Mend { document: Document { design, .. }, incident, now }| {
            Ok(Json(search::remedies(&design, &design.run()?, &incident, now)))
        }),
        Weigh::NAME => answer(bytes, |Weigh { document: Document { design, .. }, fixes, now }| {
            let before = design.run()?;
            let impact = |edits: &Vec<Edit>| {
                Some(Impact::between(&before, &design.edited(edits, now).ok()?.run().ok()?))
            };
            Ok(fixes.0.iter().map(impact).collect())
        }),
        WriteExport::NAME => answer(bytes, write),
        WriteReview::NAME => answer(
            bytes,
            |WriteReview { document: Document { design, .. }, zones, base, environment, now }| {
                let readers = Readers {
                    now,
                    zones: zones.iter().filter_map(|name| Zone::find(name)).collect(),
                    base,
                    environment,
                };
                let run = design.run().map(Arc::new);
                let assessment = Assessment::of(&design, run.as_deref().map_err(String::as_str), now);
                let document = ReviewDocument::of(&design, run, &assessment, &readers);
                Ok((document.html(), document.markdown()))
            },
        ),
        WriteCsv::NAME => {
            answer(bytes, |job: WriteCsv| Ok(job.document.design.run()?.csv().into_bytes().into()))
        }
        Link::NAME => answer(bytes, |job: Link| Ok(job.document.design.fragment(job.with_secrets))),
        Tune::NAME => answer(bytes, |job: Tune| {
            search::tune(&job.document.design, job.request, &mut progress()).map(Json)
        }),
        Propose::NAME => answer(bytes, |job: Propose| {
            search::design(&job.document.design, job.effort, job.now, &mut progress()).map(Json)
        }),
        Compare::NAME => answer(bytes, |job: Compare| {
            Ok(job.document.design.as_alternatives().map(|other| figures(&other, job.now)).collect())
        }),
        ReadManual::NAME => {
            answer(bytes, |job: ReadManual| Ok((manual::contents(), manual::page(&job.page)?)))
        }
        WriteFetching::NAME => answer(bytes, |WriteFetching { document, now }| {
            let policy = document.design.policy();
            Ok(format!("{}\n{}", policy.metrics_command(now), policy.history_command()))
        }),
        WriteCollector::NAME => answer(bytes, |job: WriteCollector| Ok(estate::collector::script(job.cloud))),
        MakeEstate::NAME => answer(bytes, |job: MakeEstate| estate::sample::files(job.now)),
        FindLeads::NAME => {
            answer(bytes, |job| surveying::find_leads(job, |lead| tell_page("piece", &encode(lead))))
        }
        JudgeRows::NAME => answer(bytes, surveying::judge_rows),
        OpenRow::NAME => answer(bytes, surveying::open_row),
        WriteSurvey::NAME => answer(bytes, |job: WriteSurvey| Ok((job.estate.csv(), job.estate.html()))),
        _ => tell_page("failed", b"The worker does not know this job. Reload the page."),
    }
}

fn answer<J: Job>(bytes: Vec<u8>, perform: impl FnOnce(J) -> Result<J::Answer, String>) {
    let job = decode(&bytes);
    drop(bytes);
    match job.and_then(perform) {
        Ok(answer) => tell_page("answer", &encode(&answer)),
        Err(cause) => tell_page("failed", cause.as_bytes()),
    }
}

fn figures(design: &Design, now: Minute) -> Result<(Verdict, Vec<Summary>), String> {
    let outcome = design.run()?;
    let findings = design.policy().check(&design.context(now));
    let assessment = Assessment::from_parts(design, Ok(&outcome), findings, Trials::of_scenarios(design)?);
    let scenarios = assessment.scenarios.into_iter().map(|tried| tried.summary);
    Ok((assessment.verdict, [outcome.summary].into_iter().chain(scenarios).collect()))
}

/// Passes on the share that is done, whenever that has grown by a hundredth.
fn progress() -> impl FnMut(f64) {
    let mut told = 0.0;
    move |share| {
        if share >= told + 0.01 {
            told = share;
            tell_page("progress", &encode(&share));
        }
    }
}

fn offered(held: &Option<Arc<Held>>) -> Option<Files> {
    held.as_ref().map(|held| Files::new(held.files.clone()))
}

fn write(WriteExport { document, format, wishes }: WriteExport) -> Result<(Format, Writing), String> {
    let (files, Wishes { only, others, keeps_files, extras, agreed, .. }) = (offered(&wishes.held), wishes);
    let mut request = Request {
        only,
        files: files.as_ref(),
        others: &others,
        keeps_files,
        writes_typed: true,
        ..Request::default()
    };
    request.format = format.unwrap_or_else(|| document.format_with_edits(&request));
    // The checkboxes stay ticked while a format that has no use for them is shown.
    if document.takes_extras(request.format) {
        let creates_target = extras.creates_target
            && document.design.policy().azure().is_some_and(|own| own.target.kind == Kind::ServiceBus);
        request.extras = Extras { creates_target, ..extras };
    }
    let exported = match document.exported(&request) {
        Err(Unexportable::Shared(all)) if all.iter().all(|shared| agreed.contains(shared)) => {
            document.exported(&Request { may_share: true, ..request })
        }
        other => other,
    };
    let writing = match exported {
        Ok(export) => {
            let change = |original: &source::File| {
                (source::diff(&original.text, &export.text), original.saved.is_some())
            };
            let changes = export.original.as_ref().map(change);
            Writing::Done(Finished {
                export: Arc::new(export),
                changes,
                commands: document.commands(request.format),
            })
        }
        Err(Unexportable::Shared(all)) => Writing::Shared(all),
        Err(lack) if lack.lacks_files() => Writing::LacksFiles,
        Err(cause) => Writing::Refused(cause.to_string()),
    };
    Ok((request.format, writing))
}
