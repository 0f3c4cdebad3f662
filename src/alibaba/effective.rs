//! When an alarm may run its rules: local hours in, cron out, and by how much the two differ.

use serde::{Deserialize, Serialize};

use super::cron::{self, Cron, CronError, Form};
use crate::choice::choice;
use crate::time::{DAY, Days, HOUR, Minute, Span, TimeOfDay, Weekly, Zone};

/// The only prefixes that Alibaba documents are `TZ=+08` and `TZ=+00`.
const BEIJING: i64 = 8 * HOUR;

pub const ALWAYS: &str = "TZ=+00 * * * * * ?";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effective {
    /// Empty for always. This alone is deployed and simulated.
    pub cron: String,
    /// The local hours that the expression was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Asked>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub zone: String,
    pub window: Weekly,
    /// Minutes ahead of UTC that the zone was when the expression was made.
    pub offset: i64,
}

choice! {
    EffectiveKind {
        Always = "always" => "always",
        Hours = "hours" => "between two times",
        Cron = "cron" => "by a cron expression",
    }
}

/// Which way to round a window that one expression cannot say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Wider,
    Narrower,
}

impl Asked {
    pub fn new(window: Weekly, zone: &str, now: Minute) -> Self {
        Self { zone: zone.to_owned(), window, offset: Zone::or_utc(zone).offset_at(now) }
    }

    /// The clock that its expression is written on.
    fn clock(&self) -> i64 {
        if self.offset == BEIJING { BEIJING } else { 0 }
    }

    /// In minutes from midnight on that clock.
    fn span(&self) -> Span {
        let start = self.window.shifted(self.clock() - self.offset).start.minutes();
        Span::lasting(start, self.window.length.map_or(DAY, i64::from).clamp(1, DAY))
    }

    fn with_span(&self, span: Span) -> Self {
        let start = TimeOfDay::from_minutes(span.start + self.offset - self.clock());
        Self {
            window: Weekly { start, length: Some(span.minutes().min(DAY) as u16), ..self.window },
            ..self.clone()
        }
    }

    /// Whole hours, or a part of one hour, need no rounding.
    pub fn is_exact(&self) -> bool {
        let span = self.span();
        span.minutes() == DAY
            || (span.start % HOUR == 0 && span.end % HOUR == 0)
            || span.start / HOUR == (span.end - 1) / HOUR
    }

    /// The nearest window that one expression can say, if any is left.
    pub fn fitted(&self, fit: Fit) -> Option<Self> {
        let (span, down, up) = (self.span(), |at| at / HOUR * HOUR, |at| (at + HOUR - 1) / HOUR * HOUR);
        let span = match fit {
            _ if self.is_exact() => span,
            Fit::Wider => Span::new(down(span.start), up(span.end)),
            Fit::Narrower => Span::new(up(span.start), down(span.end)),
        };
        (span.minutes() > 0).then(|| self.with_span(span))
    }

    /// Up to three windows that together are exactly this one, each sayable by one expression.
    pub fn pieces(&self) -> Vec<Self> {
        let span = self.span();
        let (first_hour, last_hour) = ((span.start + HOUR - 1) / HOUR * HOUR, span.end / HOUR * HOUR);
        let pieces = [
            Span::new(span.start, first_hour),
            Span::new(first_hour, last_hour),
            Span::new(last_hour, span.end),
        ];
        pieces.into_iter().filter(|piece| piece.minutes() > 0).map(|piece| self.with_span(piece)).collect()
    }
}

impl Effective {
    pub fn typed(cron: &str) -> Self {
        Self { cron: cron.to_owned(), asked: None }
    }

    pub fn kind(&self) -> EffectiveKind {
        match &self.asked {
            Some(_) => EffectiveKind::Hours,
            None if self.cron.is_empty() => EffectiveKind::Always,
            None => EffectiveKind::Cron,
        }
    }

    /// The same period written another way, or office hours in Beijing if it has none.
    pub fn as_kind(&self, kind: EffectiveKind, now: Minute) -> Self {
        let office = Weekly::between(Days::EVERY, TimeOfDay::new(9, 0), TimeOfDay::new(18, 0));
        let hours =
            Self::from_asked(self.window().unwrap_or_else(|| Asked::new(office, "Asia/Shanghai", now)));
        match kind {
            EffectiveKind::Always => Self::default(),
            EffectiveKind::Hours => hours,
            EffectiveKind::Cron => Self::typed(&hours.cron),
        }
    }

    /// The expression covers all that was asked. A check reports whatever it covers besides.
    pub fn from_asked(asked: Asked) -> Self {
        let span = asked.fitted(Fit::Wider).map_or(asked.span(), |fitted| fitted.span());
        let hours = cron::list((span.start / HOUR..=(span.end - 1) / HOUR).map(|hour| hour % 24));
        let minutes = if span.minutes() < HOUR {
            cron::list(span.start % HOUR..=(span.end - 1) % HOUR)
        } else {
            "*".to_owned()
        };
        Self {
            cron: format!("TZ=+{:02} * {minutes} {hours} * * ?", asked.clock() / HOUR),
            asked: Some(asked),
        }
    }

    pub fn parse(&self) -> Result<Cron, CronError> {
        Cron::effective(if self.cron.trim().is_empty() { ALWAYS } else { &self.cron })
    }

    pub fn is_always(&self) -> bool {
        self.parse().is_ok_and(|cron| cron.is_always())
    }

    /// What was asked, or else the one daily window that the expression amounts to.
    pub fn window(&self) -> Option<Asked> {
        self.asked.clone().or_else(|| {
            let cron = self.parse().ok().filter(|cron| !cron.is_always() && !cron.some_seconds)?;
            let [window] = cron.as_weekly()?[..] else { return None };
            Some(Asked {
                zone: self.zone().name().to_owned(),
                window: Weekly { days: Days::EVERY, ..window },
                offset: cron.offset,
            })
        })
    }

    /// The clock that its author thinks in.
    pub fn zone(&self) -> Zone {
        match (&self.asked, self.parse().map_or(0, |cron| cron.offset)) {
            (Some(asked), _) => Zone::or_utc(&asked.zone),
            (None, BEIJING) => Zone::or_utc("Asia/Shanghai"),
            (None, offset) => Zone::fixed(offset),
        }
    }

    /// For the API, always with a documented `TZ=` where that is possible. `None` when it is always effective.
    pub fn api_form(&self) -> Option<String> {
        let fields = self.cron.split_whitespace().collect::<Vec<_>>().join(" ");
        let Ok(cron) = self.parse() else { return Some(fields) };
        Some(match cron.form {
            _ if cron.is_always() && !cron.some_seconds => return None,
            Form::Console => format!("TZ=+00 {fields} ?"),
            Form::ImplicitZone => format!("TZ=+08 {fields}"),
            _ if [0, BEIJING].contains(&cron.offset) => fields,
            _ => cron.on_clock(0).map_or(fields, |fields| format!("TZ=+00 {fields} ?")),
        })
    }

    /// For the console, which takes five fields in UTC. Days of the month cannot be moved between clocks.
    pub fn console_form(&self) -> Option<String> {
        let cron = self.parse().ok()?;
        let own = self
            .cron
            .split_whitespace()
            .filter(|field| !field.contains('='))
            .take(5)
            .collect::<Vec<_>>()
            .join(" ");
        cron.on_clock(0).or((cron.offset == 0).then_some(own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::at;

    fn forms(from: (i64, i64), to: (i64, i64), zone: &str) -> (String, String, bool) {
        let window = Weekly::between(Days::EVERY, TimeOfDay::new(from.0, from.1), TimeOfDay::new(to.0, to.1));
        let asked = Asked::new(window, zone, at("2027-01-04"));
        let effective = Effective::from_asked(asked.clone());
        (effective.console_form().unwrap(), effective.api_form().unwrap(), asked.is_exact())
    }

    #[test]
    fn local_hours_become_both_forms() {
        for (from, to, zone, console, api, exact) in [
            ((9, 0), (18, 0), "Asia/Shanghai", "* * 1-9 * *", "TZ=+08 * * 9-17 * * ?", true),
            ((7, 0), (19, 0), "Asia/Shanghai", "* * 0-10,23 * *", "TZ=+08 * * 7-18 * * ?", true),
            ((22, 0), (2, 0), "Europe/Istanbul", "* * 19-22 * *", "TZ=+00 * * 19-22 * * ?", true),
            ((9, 30), (17, 30), "Asia/Kolkata", "* * 4-11 * *", "TZ=+00 * * 4-11 * * ?", true),
            ((9, 15), (9, 45), "UTC", "* 15-44 9 * *", "TZ=+00 * 15-44 9 * * ?", true),
            ((9, 30), (18, 15), "Asia/Shanghai", "* * 1-10 * *", "TZ=+08 * * 9-18 * * ?", false),
        ] {
            assert_eq!(forms(from, to, zone), (console.to_owned(), api.to_owned(), exact));
        }
    }

    #[test]
    fn a_typed_period_is_exported_with_a_documented_zone() {
        for (typed, api) in [
            ("* * 1-9 * *", "TZ=+00 * * 1-9 * * ?"),
            ("* * 9 L * ?", "TZ=+08 * * 9 L * ?"),
            ("TZ=+03 * * 1-9 * * ?", "TZ=+00 * * 0-6,22-23 * * ?"),
        ] {
            assert_eq!(Effective::typed(typed).api_form().unwrap(), api);
        }
    }
}
