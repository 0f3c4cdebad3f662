//! The stages of a search. Each starts from all that the earlier ones found.

use serde::{Deserialize, Serialize};

use super::judge::{Aim, Candidate};
use super::search::Search;
use super::{Pick, Point, Report, Request};
use crate::choice::Choice;
use crate::design::Design;

const ROUNDS: usize = 4;
/// In each round. It is fixed, so that the number of cores cannot change the result.
const EXPLORERS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    task: Task,
    found: Vec<Candidate>,
    polished: Vec<Candidate>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Task {
    Explore { round: usize, explorer: usize },
    Polish(Pick),
    Describe(Pick),
    DescribeRest,
}

/// What one step adds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Done {
    tried: usize,
    found: Vec<Candidate>,
    polished: Vec<Candidate>,
    pick: Option<Point>,
    /// Without its picks.
    report: Option<Report>,
}

#[derive(Default)]
pub struct Plan {
    stage: usize,
    tried: usize,
    found: Vec<Candidate>,
    polished: Vec<Candidate>,
}

impl Plan {
    pub fn steps(&self) -> Vec<Assignment> {
        let picks = Pick::ALL.iter().copied();
        let tasks: Vec<Task> = match self.stage {
            round @ ..ROUNDS => (0..EXPLORERS).map(|explorer| Task::Explore { round, explorer }).collect(),
            ROUNDS => picks.map(Task::Polish).collect(),
            _ => [Task::DescribeRest].into_iter().chain(picks.map(Task::Describe)).collect(),
        };
        let step = |task| Assignment { task, found: self.found.clone(), polished: self.polished.clone() };
        tasks.into_iter().map(step).collect()
    }

    /// Before the present stage.
    pub fn share_done(&self) -> f64 {
        self.stage as f64 * Self::STAGE_SHARE
    }

    pub const STAGE_SHARE: f64 = 1.0 / (ROUNDS + 2) as f64;

    /// Takes what the steps did, in their order. Returns the report after the last stage.
    pub fn take(&mut self, all: Vec<Done>) -> Option<Report> {
        let (mut report, mut picks) = (None, Vec::new());
        for done in all {
            self.tried += done.tried;
            self.found.extend(done.found);
            self.polished.extend(done.polished);
            picks.extend(done.pick);
            report = report.or(done.report);
        }
        self.stage += 1;
        let mut report = Report { tried: self.tried, picks, ..report? };
        let is_picked = |proposal: &Point| {
            let is_proposed =
                |what: &String| proposal.changes.first().is_none_or(|first| first.what == *what);
            let makes_it = |pick: &Point| pick.changes.iter().any(|change| is_proposed(&change.what));
            report.picks.iter().any(makes_it)
        };
        report.proposals = report.proposals.iter().filter(|proposal| !is_picked(proposal)).cloned().collect();
        Some(report)
    }
}

impl Assignment {
    pub fn perform(&self, design: &Design, request: Request) -> Result<Done, String> {
        let search = Search::new(design, request)?;
        let mut done = Done::default();
        match self.task {
            Task::Explore { round, explorer } => {
                let (aim, start) = bearings(round, explorer);
                let seed = (round * EXPLORERS + explorer) as u64;
                let tries = request.candidates.div_ceil(ROUNDS * EXPLORERS);
                (done.found, done.tried) =
                    search.explore(aim, search.best(start, &self.found), &self.found, tries, seed);
            }
            Task::Polish(pick) => {
                done.polished.push(search.polish(pick, search.best(Aim::Pick(pick), &self.found)));
            }
            Task::Describe(pick) => {
                done.pick = Some(search.describe_pick(pick, &self.polished, &self.found)?)
            }
            Task::DescribeRest => done.report = Some(search.describe_rest(&self.polished, &self.found)?),
        }
        Ok(done)
    }
}

/// What an explorer aims for, and by which aim it chooses where to start.
fn bearings(round: usize, explorer: usize) -> (Aim, Aim) {
    let [safer, balanced, cheapest] = [Pick::Safer, Pick::Balanced, Pick::Cheapest].map(Aim::Pick);
    match explorer {
        0 | 1 => (balanced, balanced),
        // A safer policy has room to give, which the best one so far may lack.
        2 => (balanced, safer),
        3 | 4 => (safer, safer),
        5 | 6 => (cheapest, cheapest),
        _ => (Aim::Trade { weight: 1 << (2 * round) }, cheapest),
    }
}
