//! Reads what the arguments name.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::arguments::{Common, Load};
use super::remark;
use crate::azure::formats::arm::Source;
use crate::choice::Choice;
use crate::design::{self, Design, Opened, link};
use crate::load::{Event, Shape};
use crate::sim::Assumption;
use crate::source::{File, Lines};
use crate::time::{self, Minute, WEEK, Zone};
use crate::{limits, words};

/// Reads just past the largest limit, so that a reader can refuse by size.
pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let failed = |error| format!("{} cannot be read: {error}.", path.display());
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(failed)?)
    };
    let mut bytes = Vec::new();
    source.take(limits::METRICS_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

fn read_text(path: &Path) -> Result<File, String> {
    Ok(File::read(&path.file_name().unwrap_or_default().to_string_lossy(), &read(path)?))
}

fn read_design(path: &Path, now: Minute) -> Result<Design, String> {
    let opened = design::open(&[read_text(path)?], &|_| Ok(()), now)
        .map_err(|cause| format!("{}: {cause}", path.display()))?;
    let own = opened.into_iter().find(|opened| opened.has_own_load);
    Ok(own.ok_or(format!("{} is no design file, so it holds no load.", path.display()))?.document.design)
}

/// A policy argument, with the settings in it that were asked for.
pub struct Input {
    pub name: String,
    pub lines: Lines,
    pub settings: Vec<Opened>,
}

impl Common {
    pub fn now(&self) -> Minute {
        self.now
            .unwrap_or_else(|| std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64 / 60))
    }

    pub fn open(&self, policy: &str) -> Result<Input, String> {
        let is_link =
            !Path::new(policy).exists() && link::read(policy).is_some() && !policy.ends_with(".json");
        let (name, file) =
            if is_link { ("link", File::pasted(policy)) } else { (policy, read_text(policy.as_ref())?) };
        let parameters = self.parameters.as_deref().map(read_text).transpose()?;
        let give_parameters = |source: &mut Source| {
            if let Some(file) = &parameters {
                source.set_parameters_file(file.clone())?;
            }
            self.values.iter().try_for_each(|(name, value)| source.set_parameter(name, value))
        };
        let mut settings = design::open(std::slice::from_ref(&file), &give_parameters, self.now())
            .map_err(|cause| format!("{name}: {cause}"))?;
        for opened in settings
            .iter_mut()
            .filter(|it| it.has_own_load && (parameters.is_some() || !self.values.is_empty()))
        {
            opened.remarks.extend(opened.document.change_parameters(give_parameters, self.now())?);
        }
        let damage = parameters.as_ref().and_then(|file| file.saved.as_ref()?.damage());
        for text in settings.iter().take(1).flat_map(|opened| &opened.remarks).chain(&damage) {
            remark(&format!("note: {text}"));
        }
        if let Some(wanted) = &self.setting {
            let by_number =
                wanted.parse::<usize>().ok().and_then(|number| settings.get(number.checked_sub(1)?));
            let chosen = by_number.or(settings.iter().find(|it| it.name.eq_ignore_ascii_case(wanted)));
            settings = vec![
                chosen
                    .ok_or_else(|| {
                        format!("{name} has no setting {}. {}", words::quoted(wanted), listing(&settings))
                    })?
                    .clone(),
            ];
        }
        Ok(Input { name: name.to_owned(), lines: Lines::of(&file.text), settings })
    }
}

fn listing(settings: &[Opened]) -> String {
    format!(
        "Choose with --setting:{}",
        (1..).zip(settings).map(|(number, it)| format!("\n  {number}  {}", it.name)).collect::<String>()
    )
}

impl Input {
    pub fn only(&self) -> Result<&Opened, String> {
        match &self.settings[..] {
            [only] => Ok(only),
            several => Err(format!("{} holds {} settings. {}", self.name, several.len(), listing(several))),
        }
    }
}

impl Load {
    pub fn applied_to(&self, design: &Design, now: Minute) -> Result<Design, String> {
        let mut design = design.clone();
        if let Some(path) = &self.with {
            design = design.with_setting_of(&read_design(path, now)?)?;
        }
        for (key, value) in &self.assume {
            let which = Assumption::parse(key).map_err(|expected| format!("--assume takes {expected}."))?;
            design.assumptions.set(which, value).map_err(|expected| format!("{key} must be {expected}."))?;
        }
        if let Some(shape) = self.load {
            if shape == Shape::Week && design.load.week.is_empty() {
                return Err("The design holds no week of its own. Give the table with --metrics.".to_owned());
            }
            design.load.use_sample(shape);
            design.settle();
        }
        if let Some(path) = &self.metrics {
            self.use_metrics(path, &mut design)?;
        }
        let load = &mut design.load;
        if let Some(from) = self.from {
            load.start = time::digits_of(Zone::or_utc(&load.zone).wall(from));
            load.shift_weeks =
                load.recording.as_ref().map_or(0, |it| (from - it.span().start + WEEK - 1).div_euclid(WEEK));
        }
        if let Some(minutes) = self.days {
            load.minutes = minutes;
            load.recording = load.recording.as_ref().map(|recording| Arc::new(recording.first(minutes)));
        }
        load.growth = self.growth.unwrap_or(load.growth);
        let clock = Zone::or_utc(load.clock());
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
