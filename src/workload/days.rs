//! Which days of a run a search may look at. The others show afterwards whether its results hold.

use std::ops::Range;

use crate::time::DAY;

pub struct Split {
    pub seen: Vec<Range<usize>>,
    pub unseen: Vec<Range<usize>>,
}

/// Every third day is unseen, unless it overlaps one of `kept`. A run too short for that holds back its last third.
pub fn split(minutes: usize, kept: &[Range<usize>]) -> Split {
    let block = if minutes >= 3 * DAY as usize { DAY as usize } else { minutes.div_ceil(3).max(1) };
    let is_seen = |part: &Range<usize>| {
        part.start / block % 3 != 2
            || kept.iter().any(|other| other.start < part.end && part.start < other.end)
    };
    let blocks = (0..minutes).step_by(block).map(|start| start..(start + block).min(minutes));
    let (seen, unseen) = blocks.partition(is_seen);
    Split { seen, unseen }
}
