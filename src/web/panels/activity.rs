//! The Activity tab: every action and refusal, like the portal's run history.

use leptos::prelude::*;

use super::obstacle;
use crate::choice::Choice;
use crate::design::Outcome;
use crate::edit::outline::Section;
use crate::finding::Ids;
use crate::sim::{Direction, Event};
use crate::time::{self, DAY, Zone};
use crate::web::controls::{Control, div, link, live, live_text, nothing, row, span, table, titles};
use crate::web::editor::arrow;
use crate::web::state::{App, Tab};
use crate::words;

/// The rows are laid out again at every key, so there are few at first.
const FIRST_ROWS: usize = 50;
const MORE_ROWS: usize = 150;

#[derive(Clone, Default, PartialEq)]
struct Filter {
    words: String,
    /// Days as they were typed. Both are included.
    first: String,
    last: String,
    direction: String,
    /// The ids of a rule or task.
    author: String,
    hides_refusals: bool,
}

fn author_key((item, part): Ids) -> String {
    format!("{item}.{part}")
}

/// The wall-clock minute at which a typed day starts. `None` for no text.
fn day_start(text: &str, outcome: &Outcome, zone: &Zone) -> Result<Option<i64>, String> {
    match time::parse_day_near(text, outcome.workload.span, zone) {
        None if !text.trim().is_empty() => Err("It must be a date such as 26 Nov or 2027-11-26.".to_owned()),
        day => Ok(day),
    }
}

/// An Azure rule, or else the condition or the task as a whole.
fn author_of(outcome: &Outcome, event: &Event, sections: &[Section]) -> Ids {
    let own = outcome.author(event.by);
    if sections.iter().any(|section| section.ids == own) { own } else { (own.0, 0) }
}

impl Filter {
    /// The indexes of the events that pass.
    fn of(&self, outcome: &Outcome, zone: &Zone) -> Vec<usize> {
        let day = |text: &str| day_start(text, outcome, zone).ok().flatten();
        let start = day(&self.first).map_or(i64::MIN, |wall| zone.instant(wall));
        let end = day(&self.last)
            .map_or(i64::MAX, |wall| zone.instant(if wall % DAY == 0 { wall + DAY } else { wall + 1 }));
        let (words, sections) = (self.words.to_lowercase(), outcome.policy.outline());
        let words = words.replace("->", "→");
        let is_date = day(&self.words).is_some();
        let says = |index: usize, event: &Event| {
            let (reason, notified) = outcome.describe(index, zone);
            let text = format!(
                " {} {} {} {reason} {} ",
                zone.moment(outcome.time(event.at)),
                size_in_words(event),
                event.direction.words(),
                notified.join(" ")
            )
            .to_lowercase();
            // A change of size or a date is sought whole, since each of its numbers stands in many rows.
            if words.contains('→') || (is_date && words.contains(char::is_alphabetic)) {
                text.contains(&format!(" {} ", words.trim()))
            } else {
                words.split_whitespace().all(|word| text.contains(word))
            }
        };
        // Azure scales in only when all of a condition's scale-in rules agree, so each has a part in it.
        let chosen = sections.iter().find(|section| author_key(section.ids) == self.author);
        let scales_in = chosen
            .is_some_and(|section| section.fields.contains(&("direction", Direction::In.words().to_owned())));
        let is_by_chosen = |event: &Event| {
            let (own, is_scale_in) = (
                author_of(outcome, event, &sections),
                event.is_activity() && event.direction == Direction::In,
            );
            chosen.is_some_and(|section| {
                section.ids == own
                    || section.ids == (own.0, 0)
                    || (scales_in && is_scale_in && own.1 != 0 && own.0 == section.ids.0)
            })
        };
        let passes = |(index, event): &(usize, &Event)| {
            (event.is_activity() || !self.hides_refusals)
                && start < outcome.time(event.until)
                && outcome.time(event.at) < end
                && (self.direction.is_empty() || self.direction == event.direction.wire())
                && (chosen.is_none() || is_by_chosen(event))
                && (words.is_empty() || says(*index, event))
        };
        outcome.trace.events.iter().enumerate().filter(passes).map(|(index, _)| index).collect()
    }
}

pub fn panel(app: App) -> AnyView {
    let (filter, shown) = (
        app.remembered.signal("activity filter", Filter::default()),
        app.remembered.signal("activities shown", FIRST_ROWS),
    );
    let history = live(move || {
        let Some(outcome) = app.outcome.get() else { return nothing() };
        let (zone, summary, all) = (app.zone(), &outcome.summary, outcome.trace.events.len());
        let listed = filter.with(|filter| filter.of(&outcome, &zone));
        let rows = listed.iter().take(shown.get()).map(|index| line(app, &outcome, *index, &zone)).collect();
        let totals = format!(
            "{} and {}, of which {} held back a scale-in.",
            words::count(summary.activities, "action"),
            words::count(all - summary.activities, "refusal"),
            summary.refused_scale_ins
        );
        let is_filtered = filter.with(|filter| *filter != Filter::default());
        let clear = is_filtered.then(|| {
            row![
                format!(" The filters leave {}. ", listed.len()),
                link("Clear filters", move || filter.set(Filter::default()))
            ]
        });
        let left = listed.len().saturating_sub(shown.get());
        row![
            div("hint", row![totals, clear]),
            table("Run history", titles(&["Time", "Size", "Reason", "Would notify"]), rows),
            (left > 0).then(|| link(format!("Show more ({left} left)"), move || shown
                .update(|shown| *shown += MORE_ROWS))),
        ]
    });
    // A rule that has been deleted is no longer a filter.
    Effect::new(move || {
        let sections = app.outcome.get().map_or(Vec::new(), |outcome| outcome.policy.outline());
        filter.maybe_update(|filter| {
            let is_gone = sections.iter().all(|section| author_key(section.ids) != filter.author);
            is_gone && !std::mem::take(&mut filter.author).is_empty()
        });
    });
    row![filters(app, filter), obstacle(app), div("history", history)]
}

fn filters(app: App, filter: RwSignal<Filter>) -> AnyView {
    type Part = fn(&mut Filter) -> &mut String;
    let control = move |about, part: Part| Control::loose(about, move || part(&mut filter.get()).clone());
    let set = move |part: Part, text: &str| filter.update(|filter| text.clone_into(part(filter)));
    let date = move |label, part: Part| {
        control((label, "Such as 26 Nov or 2027-11-26, on the clock that is shown."), part).input(
            Vec::new(),
            move |text| {
                app.outcome.get().map_or(Ok(None), |outcome| day_start(text, &outcome, &app.zone()))?;
                set(part, text);
                Ok(())
            },
        )
    };
    let choice = move |about, part: Part, options| {
        control(about, part).select(options, Box::new(move |value| set(part, value)))
    };
    let option = |value: &str, words: &str| (value.to_owned(), words.to_owned());
    let directions = vec![
        option("", "out and in"),
        option(Direction::Out.wire(), "out only"),
        option(Direction::In.wire(), "in only"),
    ];
    let authors = Signal::derive(move || {
        let mut options = vec![option("", "any rule")];
        if let Some(outcome) = app.outcome.get() {
            let sections = outcome.policy.outline();
            let listed = sections.iter().filter(|section| section.ids != crate::finding::TOP);
            options.extend(listed.map(|section| (author_key(section.ids), section.title.clone())));
        }
        options
    });
    let search = control(("Search", "Words of the reason or the time, such as cooldown or Tue."), |filter| {
        &mut filter.words
    })
    .input(Vec::new(), move |text| {
        set(|filter| &mut filter.words, text);
        Ok(())
    });
    let refusals = Control::loose(
        ("Show refusals", "Times when a rule or task asked for a change and did not get it."),
        move || (!filter.get().hides_refusals).to_string(),
    );
    let sentence = row![
        "Show scaling ",
        choice(
            ("Direction shown", "A refusal counts the way that it wanted to go."),
            |filter| &mut filter.direction,
            Signal::stored(directions)
        ),
        " by ",
        choice(("Rule shown", "The rule or task that asked."), |filter| &mut filter.author, authors),
        ". First day: ",
        date("First day shown", |filter| &mut filter.first),
        ". Last day: ",
        date("Last day shown", |filter| &mut filter.last),
        ". Search: ",
        search,
        ". Times in ",
        live_text(move || app.zone().city())
    ];
    div(
        "bar",
        row![
            div("sentence", sentence),
            refusals.checkbox(Box::new(move |on| filter.update(|filter| filter.hides_refusals = !on)))
        ],
    )
}

fn line(app: App, outcome: &Outcome, index: usize, zone: &Zone) -> Vec<AnyView> {
    let (event, (reason, notified)) = (outcome.trace.events[index], outcome.describe(index, zone));
    let show = move || {
        app.pin(event.at);
        app.tab.set(Tab::Preview);
        crate::web::host::reveal(vec![".chart".to_owned()]);
    };
    let is_pinned = app.position.pinned.get().is_some_and(|t| (event.at..event.until).contains(&t));
    let size = if event.is_activity() {
        row![arrow(event.direction), view! { <b>" "{size_in_words(&event)}</b> }]
    } else {
        span("muted", size_in_words(&event))
    };
    vec![
        row![
            link(zone.moment(outcome.time(event.at)), show),
            is_pinned.then(|| span("badge", "on the chart"))
        ],
        size,
        reason.into_any(),
        span("muted", notified.join(", ")),
    ]
}

fn size_in_words(event: &Event) -> String {
    if event.is_activity() {
        format!("{} → {}", event.from, event.to)
    } else {
        format!("held at {} for {}", event.from, words::minutes((event.until - event.at) as i64))
    }
}
