//! Two plain scalers that share no code with the model. Each makes a week of production, with one change by hand,
//! one failed action, and times that are logged up to a minute late.

#[derive(Clone, Copy)]
pub struct Hidden {
    pub lag: usize,
    pub delay: usize,
    /// On Azure the last fired rule's cooldown holds. On Alibaba a percent step rounds to the nearest.
    pub other_reading: bool,
}

pub struct Action {
    pub at: usize,
    pub end: usize,
    /// In seconds.
    pub jitter: usize,
    pub from: i64,
    pub to: i64,
    pub by_hand: bool,
    pub failed: bool,
}

#[derive(Default)]
pub struct Record {
    pub cpu: Vec<f64>,
    pub sizes: Vec<i64>,
    pub actions: Vec<Action>,
}

/// In instances: a wave of five hours, with a short burst every 7 hours.
fn need(t: usize) -> f64 {
    let wave = (t % 300).min(300 - t % 300) as f64 / 150.0;
    0.4 + 3.2 * wave * wave + if t % 420 < 12 { 2.0 } else { 0.0 }
}

/// `decide` gets the values that the rules can see, the size and the last action, and returns the size that it wants.
fn produce(
    hidden: Hidden,
    scale: f64,
    first: i64,
    decide: impl Fn(&[f64], i64, Option<&Action>, usize) -> i64,
) -> Record {
    let (mut record, mut size) = (Record::default(), first);
    let mut random = fastrand::Rng::with_seed(7);
    for t in 0..7 * 1440 {
        let last = record.actions.last();
        size = last.filter(|action| action.end == t && !action.failed).map_or(size, |action| action.to);
        let is_free = last.is_none_or(|action| action.end <= t);
        let by_hand = is_free
            && t >= 4000
            && last.is_some_and(|action| action.end + 8 < t)
            && record.actions.iter().all(|action| !action.by_hand);
        let own = record.actions.iter().rfind(|action| !action.by_hand && !action.failed);
        let to = if by_hand {
            size + 3
        } else {
            decide(&record.cpu[..t.saturating_sub(hidden.lag)], size, own, t)
        };
        if is_free && to != size {
            let (end, failed) = (if by_hand { t } else { t + hidden.delay }, record.actions.len() == 20);
            record.actions.push(Action {
                at: t,
                end,
                jitter: random.usize(..70),
                from: size,
                to,
                by_hand,
                failed,
            });
            size = if by_hand { to } else { size };
        }
        record.sizes.push(size);
        record.cpu.push((100.0 * scale * need(t) / size as f64).min(100.0).round());
    }
    record
}

/// From 2 to 10: out by 2 above 60% over 5 min, cooldown 10, and in by 1 below 25% over 30 min, cooldown 25.
pub fn azure(hidden: Hidden) -> Record {
    produce(hidden, 1.0, 2, |seen, size, last, t| {
        let average = |length: usize| {
            Some(seen.get(seen.len().checked_sub(length)?..)?.iter().sum::<f64>() / length as f64)
        };
        let has_cooled = |own: usize| {
            last.is_none_or(|last| {
                let its = if last.to > last.from { 10 } else { 25 };
                t >= last.at + if hidden.other_reading { its } else { own }
            })
        };
        match (average(5), average(30)) {
            (Some(short), _) if short > 60.0 => {
                if has_cooled(10) {
                    (size + 2).min(10)
                } else {
                    size
                }
            }
            (Some(short), Some(long))
                if long < 25.0
                    && size > 2
                    && has_cooled(25)
                    && short * size as f64 / (size - 1) as f64 <= 60.0 =>
            {
                size - 1
            }
            _ => size,
        }
        .min(10)
    })
}

/// From 4 to 20: out by 25, 35 or 50% after 3 min at 60% or more, in by 1 after 15 min at 25% or less, cooldown 5.
pub fn alibaba(hidden: Hidden) -> Record {
    produce(hidden, 2.2, 4, |seen, size, last, t| {
        let held = |count: usize, test: fn(&f64) -> bool| {
            seen.len() >= count && seen[seen.len() - count..].iter().all(test)
        };
        if last.is_some_and(|last| t < last.end + 5) {
            size
        } else if held(3, |cpu| *cpu >= 60.0) {
            let percent = [25, 35, 50][(((seen[seen.len() - 1] - 60.0) / 10.0) as usize).min(2)];
            (size + ((size * percent + if hidden.other_reading { 50 } else { 0 }) / 100).max(1)).min(20)
        } else if held(15, |cpu| *cpu <= 25.0) {
            (size - 1).max(4)
        } else {
            size
        }
    })
}
