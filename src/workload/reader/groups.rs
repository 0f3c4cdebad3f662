//! Sorts the rows of a long table into series, by the columns that tell them apart.

use std::collections::{HashMap, HashSet};

use super::layout::Layout;
use super::timeline::Timed;
use crate::workload::heading;

/// Rows with the same value in each of the columns that tell rows apart.
pub struct Group<'a> {
    pub values: Vec<&'a str>,
    pub rows: Vec<Timed>,
}

/// `labels` hold text and `numbers` hold numbers. One of those may turn out to number the instances.
pub fn distinguishing(layout: &Layout, rows: &[Timed], labels: &[usize], numbers: &[usize]) -> Vec<usize> {
    let cell = |timed: &Timed, column: usize| layout.grid.row(timed.row).cell(column);
    let distinct = |column: usize| rows.iter().map(|timed| cell(timed, column)).collect::<HashSet<_>>().len();
    let mut by_time = rows.to_vec();
    by_time.sort_by_key(|timed| timed.wall);
    let crowds: Vec<&[Timed]> =
        by_time.chunk_by(|a, b| a.wall == b.wall).filter(|crowd| crowd.len() > 1).collect();
    // Rows that the chosen columns leave at one time with another.
    let clashes = |chosen: &[usize]| -> usize {
        let key = |timed: &Timed| chosen.iter().map(|column| cell(timed, *column)).collect::<Vec<_>>();
        crowds.iter().map(|crowd| crowd.len() - crowd.iter().map(key).collect::<HashSet<_>>().len()).sum()
    };
    // A column with a new value in nearly every row, such as an event's id, names no series.
    let most_values = crowds.iter().map(|crowd| crowd.len()).max().unwrap_or(0).max(rows.len() / 2);
    let takes_turns = |column: usize| {
        let changes =
            by_time.windows(2).filter(|pair| cell(&pair[0], column) != cell(&pair[1], column)).count();
        changes * 3 > rows.len() * 2 && by_time.iter().all(|timed| !cell(timed, column).is_empty())
    };

    let mut chosen = Vec::from_iter(metric_column(layout, labels));
    let mut candidates: Vec<(usize, usize)> =
        labels.iter().map(|column| (distinct(*column), *column)).collect();
    candidates.retain(|(values, column)| (2..=most_values).contains(values) && !chosen.contains(column));
    candidates.sort_unstable();
    // The hour in which the clocks go back repeats a few times, and needs no column to explain it.
    let matters = |clashes: usize| clashes * 20 > rows.len();
    let mut left = clashes(&chosen);
    for (_, column) in &candidates {
        let with = [&chosen[..], &[*column]].concat();
        let is_instance = heading::is_instance(&layout.titles[*column]);
        let tells_apart = if crowds.is_empty() {
            is_instance || (chosen.is_empty() && takes_turns(*column))
        } else {
            (matters(left) || is_instance) && clashes(&with) < left
        };
        if tells_apart {
            left = clashes(&with);
            chosen = with;
        }
    }
    if matters(left) && numbers.len() > 1 {
        let numbers_instances = |column: &usize| {
            let is_whole = layout.filled(*column).all(|cell| cell.parse::<u64>().is_ok());
            let with = [&chosen[..], &[*column]].concat();
            is_whole
                && clashes(&with) == 0
                && distinct(*column) <= crowds.iter().map(|crowd| crowd.len()).max().unwrap_or(0) * 2
                && (heading::is_instance(&layout.titles[*column]) || crowds.len() > 2)
        };
        chosen.extend(numbers.iter().copied().find(numbers_instances));
    }
    chosen
}

/// The column that names each row's metric, if a heading says so.
pub fn metric_column(layout: &Layout, labels: &[usize]) -> Option<usize> {
    labels
        .iter()
        .copied()
        .filter_map(|column| Some((heading::rank_as_metric_column(&layout.titles[column])?, column)))
        .min()
        .map(|(_, column)| column)
}

/// In the order in which they first appear.
pub fn split<'a>(layout: &Layout<'a>, rows: Vec<Timed>, columns: &[usize]) -> Vec<Group<'a>> {
    if columns.is_empty() {
        return vec![Group { values: Vec::new(), rows }];
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut positions: HashMap<Vec<&str>, usize> = HashMap::new();
    for timed in rows {
        let values: Vec<&str> =
            columns.iter().map(|column| layout.grid.row(timed.row).cell(*column)).collect();
        let position = *positions.entry(values).or_insert_with_key(|values| {
            groups.push(Group { values: values.clone(), rows: Vec::new() });
            groups.len() - 1
        });
        groups[position].rows.push(timed);
    }
    groups
}
