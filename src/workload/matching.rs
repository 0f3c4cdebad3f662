//! Finds the series of a file that each watched metric should be fed from.

use super::heading::{self, plain, terms};
use super::import::{Found, Origin};
use super::{Metric, Statistic, Watched};

#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    One(usize),
    Nothing,
    /// Only the user can say which of these is meant.
    Unclear(Vec<usize>),
}

/// How surely a text names a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// Both are about CPU, or both about memory.
    Topic,
    /// The text holds the metric's name, which has this many letters.
    Within(usize),
    Exact,
}

const TOPICS: [&str; 2] = [
    "cpu cpuxns cpuutilization cpuusage processor işlemci islemci prozessor 处理器",
    "memory mem wsxns ram bellek speicher arbeitsspeicher 内存 内存使用率",
];
/// Words that make it another quantity, such as "CPU credits".
const OPPOSITES: &str = "credits threshold steal iowait limit";
const OTHER_UNITS: &str =
    "bytes mbytes kb mb gb mib gib gpu cores queue pages seconds temperature load requests messages errors";

/// For each watched metric. `catalogue` holds every metric that a heading might name instead.
/// Traffic is made into whichever metric the user says, so with `is_traffic` a lone series feeds the first.
pub fn match_all(
    series: &[Found],
    watched: &[Watched],
    catalogue: &[&Metric],
    is_traffic: bool,
) -> Vec<Match> {
    let all: Vec<usize> = (0..series.len()).collect();
    let mut matches: Vec<Match> = watched
        .iter()
        .map(|metric| narrowed(series, named_for(series, &all, metric, catalogue), metric))
        .collect();
    let mut unclaimed = all;
    unclaimed.retain(|index| !is_size(&series[*index]));
    if !is_traffic {
        let names_another = |found: &Found| {
            catalogue.iter().any(|known| naming(found, known.name, known.label, known.unit).is_some())
        };
        unclaimed.retain(|index| !names_another(&series[*index]));
    }
    let is_one_subject = series
        .iter()
        .filter(|found| !is_size(found))
        .all(|found| unclaimed.first().is_some_and(|first| found.names == series[*first].names));
    if let Some(first) = watched.first().filter(|_| matches.iter().all(|found| *found == Match::Nothing)) {
        matches[0] = match unclaimed.len() {
            0 => Match::Nothing,
            _ if is_one_subject => narrowed(series, unclaimed.clone(), first),
            _ => Match::Unclear(unclaimed.clone()),
        };
    }
    // A heading that could not be decoded may be the very one that is missing.
    unclaimed.retain(|index| {
        series[*index].names.concat().contains('\u{fffd}') && !matches.contains(&Match::One(*index))
    });
    if let Some(unfed) = matches.iter_mut().find(|found| **found == Match::Nothing && !unclaimed.is_empty()) {
        *unfed = Match::Unclear(unclaimed);
    }
    let guessed = matches.clone();
    for (found, metric) in matches.iter_mut().zip(watched) {
        let Match::One(column) = *found else { continue };
        let feeds_another = guessed
            .iter()
            .zip(watched)
            .any(|(other, its)| other == found && its.key.metric != metric.key.metric);
        if feeds_another || misfit(&series[column], metric, is_traffic).is_some() {
            *found = Match::Unclear(vec![column]);
        }
    }
    matches
}

/// Why a series is probably not what the metric measures, in words that follow its name.
pub fn misfit(found: &Found, metric: &Watched, is_traffic: bool) -> Option<&'static str> {
    let says =
        |test: fn(&str) -> bool| found.names.iter().chain([&found.unit, &found.title]).any(|text| test(text));
    if says(heading::is_about_spare) && !heading::is_about_spare(&metric.key.metric) {
        Some("seems to be what is free, and the rules watch what is used")
    } else if metric.unit == "%" && !is_traffic && says(heading::is_an_amount) {
        Some("seems to be an amount, and the rules watch a percentage")
    } else if says(heading::is_a_spread) && !heading::is_a_spread(&metric.key.metric) {
        Some("is another statistic than the rules watch")
    } else {
        None
    }
}

/// Of several series that the user's words fit, the one for this metric.
pub fn among(series: &[Found], candidates: Vec<usize>, metric: &Watched, catalogue: &[&Metric]) -> Match {
    let named = named_for(series, &candidates, metric, catalogue);
    let mut candidates = if named.is_empty() { candidates } else { named };
    // A ratio has the number of the column that it was worked out from, and is not what that number means.
    prefer(&mut candidates, |index| !series[index].title.contains('÷'));
    match (&candidates[..], narrowed(series, candidates.clone(), metric)) {
        ([only], _) => Match::One(*only),
        (_, Match::Nothing) => Match::Unclear(candidates),
        (_, found) => found,
    }
}

/// Whether it looks like the number of units.
pub fn is_size(found: &Found) -> bool {
    found.names.iter().any(|name| names_a_size(name)) && found.profile.high <= crate::limits::SIZE as f64
}

pub fn names_a_size(name: &str) -> bool {
    let endings = "instances instancecount observedcapacity units unitcount capacity nodes replicas";
    let name = plain(head(name));
    name == "instance" || endings.split(' ').any(|ending| name.ends_with(ending))
}

/// Monitors add the aggregation, the unit or a scope: "Percentage CPU (Avg), web-1".
fn head(name: &str) -> &str {
    name.split(['(', '[', '{']).next().unwrap_or_default()
}

fn topic_of(terms: &[String]) -> Option<usize> {
    let mut found = (0..TOPICS.len())
        .filter(|topic| TOPICS[*topic].split(' ').any(|word| terms.iter().any(|term| term == word)));
    found.next().filter(|_| found.next().is_none())
}

fn naming(found: &Found, name: &str, label: &str, unit: &str) -> Option<Naming> {
    let own = terms(name);
    let (whole, labelled) = (own.concat(), plain(label));
    let of_text = |text: &String| {
        if [plain(text), plain(head(text))].iter().any(|text| *text == whole || *text == labelled) {
            return Some(Naming::Exact);
        }
        let said = terms(text);
        let adds = |words: &str| {
            said.iter().any(|term| words.split(' ').any(|word| word == term) && !own.contains(term))
        };
        let in_a_row =
            |start: usize| (start..said.len().min(start + 8)).any(|end| said[start..=end].concat() == whole);
        if adds(OPPOSITES)
            || own.is_empty()
            || (heading::is_about_spare(text) && !heading::is_about_spare(name))
        {
            None
        } else if own.iter().all(|term| said.contains(term)) || (0..said.len()).any(in_a_row) {
            Some(Naming::Within(whole.len())).filter(|_| unit != "%" || !adds(OTHER_UNITS))
        } else {
            let is_special = |term: &String| term == "gpu" || OPPOSITES.split(' ').any(|word| word == term);
            let is_plain = !own.iter().any(is_special) && !heading::is_about_spare(name);
            let is_alike = unit == "%"
                && is_plain
                && !adds(OTHER_UNITS)
                && topic_of(&own).is_some()
                && topic_of(&own) == topic_of(&said);
            is_alike.then_some(Naming::Topic)
        }
    };
    found.names.iter().filter_map(of_text).max()
}

/// Those of the candidates that name the metric best.
fn named_for(series: &[Found], candidates: &[usize], metric: &Watched, catalogue: &[&Metric]) -> Vec<usize> {
    let topic = topic_of(&terms(&metric.key.metric));
    let strength = |index: &usize| {
        let found = &series[*index];
        let own = naming(found, &metric.key.metric, &metric.label, metric.unit)?;
        // "Active messages" holds the name of the metric Messages too. One cloud's CPU is no rival to another's.
        let is_rival = |known: &&Metric| topic.is_none() || topic != topic_of(&terms(known.name));
        let mut rivals = catalogue.iter().copied().filter(is_rival);
        rivals.all(|known| naming(found, known.name, known.label, known.unit) <= Some(own)).then_some(own)
    };
    let strengths: Vec<Option<Naming>> = candidates.iter().map(strength).collect();
    // "CPU (Max)" and "Average CPU" are then told apart by their statistics.
    let tier = |naming: &Option<Naming>| naming.map(|naming| naming != Naming::Topic);
    let best = strengths.iter().map(tier).max().flatten();
    let named =
        candidates.iter().zip(&strengths).filter(|(_, strength)| best.is_some() && tier(strength) == best);
    let mut named: Vec<(usize, Option<Naming>)> =
        named.map(|(index, strength)| (*index, *strength)).collect();
    if named.iter().any(|(_, strength)| *strength == Some(Naming::Exact)) {
        named.retain(|(index, strength)| {
            *strength == Some(Naming::Exact) || series[*index].statistic.is_some()
        });
    }
    named.into_iter().map(|(index, _)| index).collect()
}

/// Keeps those that pass, unless none does.
fn prefer(candidates: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if candidates.iter().any(|index| passes(*index)) {
        candidates.retain(|index| passes(*index));
    }
}

/// Of series that all name the metric, the one that fits it best.
pub fn narrowed(series: &[Found], mut candidates: Vec<usize>, metric: &Watched) -> Match {
    candidates.retain(|index| !is_of_another(&series[*index], metric));
    let named = candidates.clone();
    if !metric.key.dimensions.is_empty() {
        prefer(&mut candidates, |index| has_dimensions(&series[index], &metric.key.dimensions));
    } else {
        prefer(&mut candidates, |index| {
            series[index].tags.iter().all(|(heading, _)| heading::is_instance(heading))
        });
    }
    prefer(&mut candidates, |index| {
        !metric.key.resource.is_empty() && series[index].resource == metric.key.resource.to_lowercase()
    });
    prefer(&mut candidates, |index| misfit(&series[index], metric, true).is_none());
    let is_whole_machine = |found: &Found| {
        found.origin == Origin::File
            && found
                .names
                .iter()
                .chain(found.tags.iter().map(|(_, value)| value))
                .any(|text| text.contains("_Total"))
    };
    prefer(&mut candidates, |index| is_whole_machine(&series[index]));
    let is_certain = |index: usize| series[index].origin != Origin::Offered;
    prefer(&mut candidates, |index| is_certain(index) && series[index].statistic == Some(metric.statistic));
    prefer(&mut candidates, |index| is_certain(index) && series[index].statistic.is_none());
    prefer(&mut candidates, |index| is_certain(index) && series[index].statistic == Some(Statistic::Average));
    prefer(&mut candidates, |index| series[index].origin == Origin::Merged);
    // How many samples there were is not what they measured.
    let only_counts = |found: &Found| {
        found.statistic == Some(Statistic::Count)
            && metric.statistic != Statistic::Count
            && !found.names.is_empty()
    };
    match candidates[..] {
        [] => Match::Nothing,
        [only] if is_certain(only) && !only_counts(&series[only]) => Match::One(only),
        _ => {
            let mut offered = named;
            offered
                .retain(|index| candidates.len() == 1 || candidates.contains(index) || !is_certain(*index));
            offered.sort_by_key(|index| is_certain(*index));
            Match::Unclear(offered)
        }
    }
}

/// Each dimension of a series' key, with its values and whether they are the ones to leave out.
fn filters(dimensions: &str) -> impl Iterator<Item = (&str, Vec<&str>, bool)> {
    dimensions.split("; ").filter_map(|filter| {
        let (name, values) = filter.split_once('=')?;
        Some((name.trim_end_matches('!'), values.split(", ").collect(), name.ends_with('!')))
    })
}

/// Whether the file says that the series was measured on something that the rule does not watch.
fn is_of_another(found: &Found, metric: &Watched) -> bool {
    if let Some(filter) = &found.filter {
        return *filter != metric.key.dimensions;
    }
    filters(&metric.key.dimensions).any(|(name, values, are_left_out)| {
        let mut own = found.tags.iter().filter(|(heading, _)| heading.eq_ignore_ascii_case(name));
        own.any(|(_, value)| {
            !values.contains(&"*")
                && values.iter().any(|listed| listed.eq_ignore_ascii_case(value)) == are_left_out
        })
    })
}

fn has_dimensions(found: &Found, dimensions: &str) -> bool {
    let mentions = |value: &&str| {
        found.tags.iter().any(|(_, own)| own.eq_ignore_ascii_case(value))
            || found.names.iter().any(|name| {
                name.split(|letter: char| " ,()[]{}=:\"".contains(letter))
                    .any(|word| word.eq_ignore_ascii_case(value))
            })
    };
    found.filter.is_some()
        || filters(dimensions).all(|(_, values, are_left_out)| !are_left_out && values.iter().all(mentions))
}

/// Whether the series says that it was fetched for the very dimensions that the rule watches.
pub fn has_filter_of(found: &Found, metric: &Watched) -> bool {
    let is_named =
        |(name, ..): (&str, _, _)| found.tags.iter().any(|(heading, _)| heading.eq_ignore_ascii_case(name));
    !is_of_another(found, metric) && (found.filter.is_some() || filters(&metric.key.dimensions).all(is_named))
}

/// The same, and that it is split by no other dimension. One instance does not stand for all.
pub fn is_surely_for(found: &Found, metric: &Watched) -> bool {
    let is_watched =
        |heading: &str| filters(&metric.key.dimensions).any(|(name, ..)| name.eq_ignore_ascii_case(heading));
    has_filter_of(found, metric) && found.tags.iter().all(|(heading, _)| is_watched(heading))
}

/// Whether any series has the metric's name.
pub fn is_named(series: &[Found], metric: &Watched, catalogue: &[&Metric]) -> bool {
    !named_for(series, &Vec::from_iter(0..series.len()), metric, catalogue).is_empty()
}
