//! A run that is too long for the page, on its way back in pieces.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Job;
use crate::design::{Design, Document, Edit, Journal, Outcome};
use crate::finding::Finding;
use crate::numbers::Values;
use crate::sim::{Bounds, Event, Summary, Trace};
use crate::time::{Minute, Span};
use crate::workload::{Answer, Queue, Track, Workload};

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub document: Document,
}

/// The load's own curves stay behind. The page shows the run, and does not play it again.
#[derive(Serialize, Deserialize)]
pub struct Ran {
    pub findings: Vec<Finding<Edit>>,
    pub bounds: Option<Bounds>,
    summary: Summary,
    /// A scenario may have moved the run.
    start: Minute,
    /// Each track's answer, ceiling and bound.
    tracks: Vec<(Answer, f64, f64)>,
    demand: Option<Values<f32>>,
    demand_binds: bool,
    pinned: Vec<bool>,
    traffic: Values<f32>,
    queue: Option<Queue>,
    waits: Values<f32>,
    sizes: Values<i32>,
    journal: Journal,
    #[serde(skip)]
    trace: Trace,
}

#[derive(Serialize, Deserialize)]
pub enum Piece {
    Values(Values<f64>),
    Events(Vec<Event>),
    Journal(Journal),
}

impl Job for Run {
    const NAME: &'static str = "Run";
    const WEIGHT: super::Weight = super::Weight::Run;
    type Answer = Ran;
    type Piece = Piece;

    fn put_back(ran: &mut Ran, piece: Piece) {
        match piece {
            Piece::Values(values) => ran.trace.values.push(values.0),
            Piece::Events(events) => ran.trace.events.extend(events),
            Piece::Journal(more) => ran.journal.append(more),
        }
    }
}

/// The page decodes this many events or reasons in some tens of milliseconds.
const PIECE: usize = 50_000;

impl Ran {
    pub fn of(design: &Design, send: &mut dyn FnMut(Piece)) -> Result<Self, String> {
        let outcome = design.run()?;
        let findings = crate::assess::of_run(design, &outcome);
        let Outcome { workload, trace, summary, journal, .. } = outcome;
        let bounds = Bounds::of(&workload, design.usage());
        let Workload { span, tracks, demand, demand_binds, pinned, traffic, queue, .. } =
            Arc::unwrap_or_clone(workload);
        let tracks = tracks.into_iter().map(|track| (track.answer, track.ceiling, track.bound)).collect();
        trace.values.into_iter().for_each(|values| send(Piece::Values(values.into())));
        trace.events.chunks(PIECE).for_each(|events| send(Piece::Events(events.to_vec())));
        let journal = journal.in_pieces(PIECE, &mut |piece| send(Piece::Journal(piece)));
        let (demand, sizes) = (demand.map(Values), trace.sizes.into());
        Ok(Self {
            findings,
            bounds,
            summary,
            start: span.start,
            tracks,
            demand,
            demand_binds,
            pinned,
            traffic: traffic.into(),
            queue,
            waits: trace.waits.into(),
            sizes,
            journal,
            trace: Trace::default(),
        })
    }

    pub fn into_outcome(self, design: &Design) -> Outcome {
        let tracks = design.load.series.iter().zip(self.tracks).map(|(series, (answer, ceiling, bound))| {
            Track { key: series.key.clone(), grows: true, work: Vec::new(), answer, ceiling, bound }
        });
        let workload = Workload {
            demand: self.demand.map(|demand| demand.0),
            demand_binds: self.demand_binds,
            pinned: self.pinned,
            traffic: self.traffic.0,
            queue: self.queue,
            ..Workload::of_tracks(Span::lasting(self.start, self.sizes.len() as i64), tracks.collect())
        };
        design.outcome(
            Arc::new(workload),
            Trace { sizes: self.sizes.0, waits: self.waits.0, ..self.trace },
            self.journal,
            self.summary,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::Choice;
    use crate::design::examples::Example;
    use crate::testing::NOW;
    use crate::time::{Zone, at};
    use crate::worker::{decode, encode};

    #[test]
    fn a_run_that_came_from_the_worker_tells_the_same_story() {
        for example in Example::ALL {
            let design = example.design(at(NOW));
            let job: Run = decode(&encode(&Run { document: design.clone().into() })).unwrap();
            let mut pieces = Vec::new();
            let sent =
                encode(&Ran::of(&job.document.design, &mut |piece| pieces.push(encode(&piece))).unwrap());
            let mut ran: Ran = decode(&sent).unwrap();
            pieces.iter().for_each(|piece| Run::put_back(&mut ran, decode(piece).unwrap()));
            let own = design.run().unwrap();
            assert_eq!(ran.findings, crate::assess::of_run(&design, &own));
            let story = |outcome: &Outcome| {
                let reasons: Vec<_> = (0..outcome.trace.events.len())
                    .map(|event| outcome.describe(event, &Zone::utc()))
                    .collect();
                (
                    reasons,
                    outcome.explain(2000, &Zone::utc()),
                    outcome.lanes(),
                    outcome.overloads(),
                    outcome.csv(),
                )
            };
            assert_eq!(story(&ran.into_outcome(&design)), story(&own), "{example:?}");
        }
    }
}
