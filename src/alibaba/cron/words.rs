//! A cron expression as a sentence.

use super::{Cron, Day, Form, Set, list};
use crate::time::{Days, HOUR, TimeOfDay, offset_text};
use crate::words;

impl Cron {
    pub fn sentence(&self) -> String {
        if self.is_always() {
            return "Always.".to_owned();
        }
        let months = self
            .months
            .iter()
            .filter_map(|month| chrono::Month::try_from(month as u8).ok())
            .map(|month| month.name());
        let months =
            if self.months.len() == 12 { String::new() } else { format!(" in {}", words::all(months)) };
        format!("{} {}{months}, {}.", self.times(), self.days(), offset_text(self.offset))
    }

    fn times(&self) -> String {
        let spans = self.day_spans();
        let end = |minutes| {
            if minutes == 24 * HOUR {
                "24:00".to_owned()
            } else {
                TimeOfDay::from_minutes(minutes).to_string()
            }
        };
        let numbers = |set: Set| list(set.iter()).replace('-', "–").replace(',', ", ");
        let hours = if self.hours.len() == 24 {
            "every hour".to_owned()
        } else {
            format!("hours {}", numbers(self.hours))
        };
        match self.form {
            Form::Task if self.minutes.len() * self.hours.len() <= 6 => {
                format!(
                    "At {}",
                    words::all(self.hours.iter().flat_map(|hour| {
                        self.minutes.iter().map(move |minute| TimeOfDay::new(hour, minute))
                    }))
                )
            }
            Form::Task => format!("At minute {} of {hours}", numbers(self.minutes)),
            _ if spans.len() <= 4 => {
                format!(
                    "From {}",
                    words::all(spans.iter().map(|span| format!(
                        "{} until {}",
                        TimeOfDay::from_minutes(span.start),
                        end(span.end)
                    )))
                )
            }
            _ => format!("During minutes {} of {hours}", numbers(self.minutes)),
        }
    }

    fn days(&self) -> String {
        let name = |weekday: i64| Days::NAMES[weekday as usize];
        match self.day {
            Day::Every | Day::OfWeek(Days::EVERY) => "every day".to_owned(),
            Day::OfMonth(days) => {
                format!("on day {} of the month", list(days.iter()).replace('-', "–").replace(',', ", "))
            }
            Day::Last => "on the last day of the month".to_owned(),
            Day::NearestWorkday(day) => format!("on the Monday to Friday nearest day {day} of the month"),
            Day::LastWorkday => "on the last Monday to Friday of the month".to_owned(),
            Day::OfWeek(days) => format!("on {}", words::all(days.names())),
            Day::LastOf(weekday) => format!("on the last {} of the month", name(weekday)),
            Day::NthOf { weekday, nth } => {
                format!(
                    "on the {} {} of the month",
                    ["first", "second", "third", "fourth", "fifth"][nth as usize - 1],
                    name(weekday)
                )
            }
        }
    }
}
