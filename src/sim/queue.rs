//! How long messages wait in a queue that is served first in, first out.

use std::collections::VecDeque;

/// The messages of one minute that still wait. They came evenly from `since` to `until`.
struct Batch {
    since: f64,
    until: f64,
    /// In minutes of one unit's work.
    work: f64,
}

/// What rounding may leave of a batch, in minutes of one unit's work.
const CRUMB: f64 = 1e-5;

/// For each minute, the longest wait of a message that was taken in it or still waits at its end.
/// `arrivals` are in fully busy units. Where they are unknown, so is the wait, and the queue stands still.
pub fn waits(arrivals: &[f32], size_at: impl Fn(usize) -> i32) -> Vec<f32> {
    let mut waits = vec![0.0; arrivals.len()];
    let (mut queue, mut clock) = (VecDeque::<Batch>::new(), 0.0);
    for (t, arriving) in arrivals.iter().map(|units| f64::from(*units)).enumerate() {
        if arriving.is_nan() {
            waits[t] = f32::NAN;
            continue;
        }
        let size = f64::from(size_at(t));
        clock += 1.0;
        if queue.is_empty() && arriving <= size {
            continue;
        }
        if arriving > 0.0 {
            queue.push_back(Batch { since: clock - 1.0, until: clock, work: arriving });
        }
        let (mut room, mut longest) = (size, 0.0_f64);
        while let Some(batch) = queue.front_mut() {
            if batch.work > room + CRUMB || size == 0.0 {
                batch.since += (batch.until - batch.since) * room / batch.work;
                batch.work -= room;
                longest = longest.max(clock - batch.since);
                break;
            }
            room = (room - batch.work).max(0.0);
            longest = longest.max(clock - room / size - batch.until);
            queue.pop_front();
        }
        waits[t] = longest as f32;
    }
    waits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What one unit works off in a minute.
    const RATE: usize = 200;

    /// Each message arrives at its own instant, and each unit offers its turns evenly through the minute.
    fn longest_by_message(arrivals: &[usize], sizes: &[i32]) -> f64 {
        let evenly = |minute: usize, count: usize| {
            (0..count).map(move |index| minute as f64 + (index as f64 + 0.5) / count as f64)
        };
        let mut messages: VecDeque<f64> =
            arrivals.iter().enumerate().flat_map(|(minute, count)| evenly(minute, *count)).collect();
        let mut longest = 0.0_f64;
        for turn in sizes.iter().enumerate().flat_map(|(minute, size)| evenly(minute, *size as usize * RATE))
        {
            if let Some(arrived) = messages.pop_front_if(|arrived| *arrived <= turn) {
                longest = longest.max(turn - arrived);
            }
        }
        messages.front().map_or(longest, |left| longest.max(sizes.len() as f64 - left))
    }

    #[test]
    fn the_longest_wait_is_that_of_a_queue_of_single_messages() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let stretches = |random: &mut fastrand::Rng, most: usize| -> Vec<usize> {
                std::iter::repeat_with(|| vec![random.usize(0..=most); random.usize(1..12)])
                    .flatten()
                    .take(60)
                    .collect()
            };
            // With few messages in a minute, the spacing of two is itself a notable wait.
            let arrivals: Vec<usize> =
                stretches(&mut random, 20).iter().map(|tenths| tenths * RATE / 4).collect();
            let sizes: Vec<i32> = stretches(&mut random, 5).iter().map(|size| *size as i32 + 1).collect();
            let units: Vec<f32> = arrivals.iter().map(|count| *count as f32 / RATE as f32).collect();
            let ours = waits(&units, |t| sizes[t]).into_iter().fold(0.0, f32::max);
            let plain = longest_by_message(&arrivals, &sizes);
            assert!((f64::from(ours) - plain).abs() < 0.05, "{ours} against {plain}");
        }
    }

    #[test]
    fn a_message_that_is_never_taken_has_waited_until_the_end() {
        assert_eq!(waits(&[1.0, 0.0, f32::NAN, 0.0], |_| 0)[3], 3.0);
    }
}
