use super::*;
use crate::choice::Choice;
use crate::design::Design;
use crate::design::examples::Example;
use crate::time::{DAY, YEAR, at};

fn stack(design: &Design, width: f64, zone: &str) -> Stack {
    let outcome = Arc::new(design.run().unwrap());
    let view =
        View { minutes: 0..outcome.minutes(), zone: Zone::or_utc(zone), width, height: 400.0, ratio: 1.0 };
    Stack::of(&Plot::new(outcome), &view)
}

#[test]
fn no_label_covers_another_or_a_handle() {
    for (example, width) in Example::ALL.iter().flat_map(|example| [(example, 370.0), (example, 940.0)]) {
        let stack = stack(&example.design(at("2027-01-01")), width, "UTC");
        let labels = stack.marks.iter().filter_map(|mark| match mark {
            Mark::Text { at: (x, y), text, style, .. } if !text.is_empty() => {
                let width = text.chars().count() as f64 * 5.6;
                let left = x - width
                    * if *style == Text::Right { 1.0 } else { f64::from(*style == Text::Centre) / 2.0 };
                Some((text.clone(), left, left + width, y - 5.0, y + 5.0))
            }
            _ => None,
        });
        let knobs = stack
            .handles
            .iter()
            .map(|Handle { name, at: (x, y), .. }| (name.clone(), x - 12.0, x + 12.0, y - 7.0, y + 7.0));
        let boxes: Vec<_> = labels.chain(knobs).collect();
        for (index, one) in boxes.iter().enumerate() {
            let covered = boxes[..index]
                .iter()
                .find(|other| one.1 < other.2 && other.1 < one.2 && one.3 < other.4 && other.3 < one.4);
            assert!(covered.is_none(), "{example:?} at {width}: {one:?} covers {covered:?}");
        }
    }
}

#[test]
fn the_cursor_crosses_every_panel_and_no_label() {
    for example in Example::ALL {
        let stack = stack(&example.design(at("2027-01-01")), 940.0, "UTC");
        let panels: Vec<_> = stack.panels.iter().map(|panel| (panel.scale.top, panel.scale.bottom)).collect();
        assert_eq!(stack.upright_line(stack.axis.left), panels, "{example:?}");
        for mark in &stack.marks {
            if let Mark::Text { at: (x, y), text, style: Text::Left, .. } = mark {
                let is_crossed = |(top, bottom): &(f64, f64)| *top < y + 5.0 && y - 5.0 < *bottom;
                assert!(!stack.upright_line(x + 10.0).iter().any(is_crossed), "{example:?}: {text}");
            }
        }
    }
}

#[test]
fn each_handle_moves_its_own_line_to_where_it_is_put() {
    for example in Example::ALL {
        let design = example.design(0);
        for handle in stack(&design, 940.0, "UTC").handles {
            let to = handle.bounded(handle.grips[0].at + 2.0 * handle.step());
            let edits: Vec<_> =
                handle.grips.iter().map(|grip| design.policy().dragging(grip, to, handle.step())).collect();
            let moved = stack(&design.edited(&edits, 0).unwrap(), 940.0, "UTC").handles;
            let own = moved.iter().find(|other| other.grips[0].place == handle.grips[0].place).unwrap();
            assert_eq!(own.grips[0].at, to, "{example:?}: {}", handle.name);
        }
    }
    let steps = Example::Steps.design(0);
    let line =
        stack(&steps, 940.0, "UTC").handles.into_iter().find(|handle| handle.grips[0].at == 60.0).unwrap();
    let pushed = steps.edited(&[steps.policy().dragging(&line.grips[0], 87.0, 1.0)], 0).unwrap();
    let mut edges: Vec<i64> =
        stack(&pushed, 940.0, "UTC").handles.iter().map(|handle| handle.grips[0].at as i64).collect();
    edges.sort_unstable();
    assert_eq!(edges, [25, 69, 70, 80]);
    // Two thresholds, and the two edges between three bands.
    assert_eq!(stack(&Example::Steps.design(0), 940.0, "UTC").handles.len(), 4);
}

#[test]
fn a_year_has_a_range_a_mean_and_days_on_the_clock_that_is_shown() {
    let mut design = Example::default().design(at("2027-01-01"));
    design.load.minutes = YEAR;
    let stack = stack(&design, 940.0, "Asia/Kolkata");
    let overview = stack.overview.as_ref().unwrap();
    // The run starts at midnight in UTC, which is 05:30 there.
    assert_eq!(overview.day_at(stack.axis.left, 10.0), Some(0..DAY as usize - 330));
    assert_eq!(overview.day_at(stack.axis.left, 200.0), None);
    let longest = stack
        .marks
        .iter()
        .map(|mark| if let Mark::Line { points, .. } = mark { points.len() } else { 0 })
        .max();
    assert!(longest <= Some(2 * 365), "{longest:?}");
    assert_eq!(
        curves::Spread::of(&[1.0, f64::NAN, 2.0, 6.0]),
        Some(curves::Spread { low: 1.0, high: 6.0, mean: 3.0 })
    );
}
