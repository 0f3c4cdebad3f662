//! Reads the files that the arguments name, and the load that they describe.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::arguments::{Common, Load};
use super::policies::Extent;
use crate::choice::Choice;
use crate::design::Design;
use crate::sim::Assumption;
use crate::time::{self, Minute, WEEK, Zone};
use crate::workload::{Event, Provenance, Shape};
use crate::{limits, words};

/// Reads just past the largest limit, so that a reader can refuse by size.
pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(limits::METRICS_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_bytes(path).map_err(|error| format!("{} cannot be read: {error}.", path.display()))
}

fn read_design(path: &Path, now: Minute) -> Result<Design, String> {
    let common = Common { now: Some(now), ..Common::default() };
    let opened = common.open(&path.to_string_lossy(), Extent::One)?.project.opened;
    let own = opened.into_iter().find(|opened| opened.has_own_load);
    Ok(own.ok_or(format!("{} is no design file, so it holds no load.", path.display()))?.document.design)
}

impl Common {
    pub fn now(&self) -> Minute {
        self.now
            .unwrap_or_else(|| std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64 / 60))
    }
}

fn pick_sku(design: &mut Design, name: &str) -> Result<(), String> {
    let Some(target) = design.policy().azure().map(|setting| setting.target.clone()) else {
        return Err(
            "No sizes are listed for Alibaba Cloud. Give the price with --assume price=AMOUNT.".to_owned()
        );
    };
    let Some(sku) = target.sku_named(name) else {
        let names: Vec<String> = target.skus().iter().map(|sku| sku.title()).collect();
        let near = crate::names::nearest(name, target.skus().iter().map(|sku| sku.name)).map(str::to_owned);
        return Err(match &names[..] {
            [] => {
                "No size is listed for this resource. Give the price with --assume price=AMOUNT.".to_owned()
            }
            [_] | [_, _] => format!("--sku takes {} for this resource.", words::either(names)),
            _ => format!(
                "{} is not a listed size.{} For another, give the price with --assume price=AMOUNT.",
                words::quoted(name),
                words::suggestion(&near)
            ),
        });
    };
    design.sku = sku.title();
    Ok(())
}

impl Load {
    pub fn applied_to(&self, design: &Design, now: Minute) -> Result<Design, String> {
        self.applied(design, now, false)
    }

    /// With `has_history`, a run history is to come, which tells the sizes of a recording.
    pub fn applied(&self, design: &Design, now: Minute, has_history: bool) -> Result<Design, String> {
        let mut design = design.clone();
        if let Some(path) = &self.with {
            design = design.with_setting_of(&read_design(path, now)?)?;
        }
        if let Some(name) = &self.sku {
            pick_sku(&mut design, name)?;
        }
        for (key, value) in &self.assume {
            let which = Assumption::parse(key).map_err(|expected| format!("--assume takes {expected}."))?;
            design.assumptions.set(which, value).map_err(|expected| format!("{key} must be {expected}."))?;
        }
        if let Some(shape) = self.load {
            if shape == Shape::Week && design.load.week.is_empty() {
                return Err("The design holds no week of its own. Give the table with --metrics.".to_owned());
            }
            design.use_shape(shape);
        }
        if self.queue {
            design.load.set_queue(true);
        }
        match (&self.metrics, self.unit_serves) {
            (_, Some(amount)) if !(amount > 0.0 && amount <= limits::NUMBER) => {
                return Err("--unit-serves takes a number above 0.".to_owned());
            }
            (Some(path), _) => self.use_metrics(path, &mut design, has_history)?,
            (None, Some(amount)) if design.load.traffic.is_some() => {
                design.load.set_serves(amount, Provenance::Given)
            }
            (None, Some(_)) => {
                return Err("--unit-serves needs traffic to go with it. Give that with --metrics.".to_owned());
            }
            (None, None) => {}
        }
        let load = &mut design.load;
        if let Some(from) = self.from {
            load.start = time::digits_of(Zone::or_utc(&load.zone).wall(from));
            load.shift_weeks = load
                .recording
                .as_ref()
                .map_or(0, |recording| (from - recording.span().start + WEEK - 1).div_euclid(WEEK));
        }
        if let Some(minutes) = self.days {
            load.minutes = minutes;
            load.recording = load.recording.as_ref().map(|recording| Arc::new(recording.first(minutes)));
        }
        load.growth = self.growth.unwrap_or(load.growth);
        let clock = load.clock();
        for (span, factor) in &self.event {
            let (start, end) = (clock.wall(span.start), clock.wall(span.end));
            load.events.push(Event { start: time::digits_of(start), minutes: end - start, factor: *factor });
        }
        if self.replay {
            load.replay();
        }
        load.initial = self.initial.map(i64::from).or(load.initial);
        Ok(design)
    }
}
