//! Reads what the arguments name.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::arguments::{Common, Load};
use super::remark;
use crate::azure::formats::arm::Source;
use crate::choice::Choice;
use crate::design::{self, Design, Opened, link};
use crate::load::feed::{self, Basis};
use crate::load::{RecordedAt, import};
use crate::sim::Assumption;
use crate::source::File;
use crate::time::{self, Minute, WEEK, Zone};
use crate::{limits, words};

/// Reads just past the largest limit, so that a reader can refuse by size.
fn read(path: &Path) -> Result<Vec<u8>, String> {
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

/// A policy argument, with the settings in it that were asked for.
pub struct Input {
    pub name: String,
    pub text: Arc<str>,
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
        Ok(Input { name: name.to_owned(), text: file.text, settings })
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
    pub fn applied_to(&self, design: &Design) -> Result<Design, String> {
        let mut design = design.clone();
        for (key, value) in &self.assume {
            let which = Assumption::parse(key).map_err(|expected| format!("--assume takes {expected}."))?;
            design.assumptions.set(which, value).map_err(|expected| format!("{key} must be {expected}."))?;
        }
        if let Some(shape) = self.load {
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
        if self.replay {
            load.replay();
        }
        load.initial = self.initial.map(i64::from).or(load.initial);
        Ok(design)
    }

    fn use_metrics(&self, path: &Path, design: &mut Design) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let options = import::Options { zone: self.metrics_zone.clone(), date_order: self.date_order };
        let import::Import { recording, remarks, .. } =
            import::read(&name, &read(path)?, &options).map_err(|error| match error {
                import::Error::DateOrder(_) => {
                    format!("{name}: {error} Add --date-order day-first or --date-order month-first.")
                }
                import::Error::Unreadable(cause) => format!("{name}: {cause}"),
            })?;
        remarks.iter().for_each(|text| remark(&format!("note: {text}")));
        let watched = design.policy().watched();
        let columns = feed::match_columns(&recording, &watched);
        let names = words::all(recording.columns.iter().map(|it| words::quoted(&it.name)));
        if columns.iter().all(Option::is_none) {
            return Err(format!(
                "{name} has the columns {names}, and the policy watches {}.",
                words::all(watched.iter().map(|it| words::quoted(&it.key.metric)))
            ));
        }
        for (metric, column) in watched
            .iter()
            .zip(&columns)
            .filter_map(|(metric, column)| Some((&metric.key.metric, &recording.columns[(*column)?].name)))
        {
            if !metric.eq_ignore_ascii_case(column) {
                remark(&format!(
                    "note: The column {} feeds {}.",
                    words::quoted(column),
                    words::quoted(metric)
                ));
            }
        }
        let basis =
            match (&self.recorded_at, self.unit_serves) {
                (Some(size), _) => {
                    let column = || {
                        recording
                            .columns
                            .iter()
                            .position(|it| it.name.eq_ignore_ascii_case(size))
                            .map(RecordedAt::Column)
                    };
                    let number = size
                        .parse()
                        .ok()
                        .filter(|size| (f64::MIN_POSITIVE..=limits::SIZE as f64).contains(size))
                        .map(RecordedAt::Size);
                    Basis::RecordedAt(number.or_else(column).ok_or_else(|| {
                        format!("--recorded-at takes a number above 0, or a column: {names}.")
                    })?)
                }
                (_, Some(amount)) if amount > 0.0 && amount <= limits::NUMBER => Basis::UnitServes(amount),
                (_, Some(_)) => return Err("--unit-serves takes a number above 0.".to_owned()),
                _ => Basis::Replay,
            };
        if basis == Basis::Replay && !self.replay {
            remark(
                "note: The metrics are replayed as they were. With --recorded-at or --unit-serves they answer capacity.",
            );
        }
        design.load.use_recording(Arc::new(recording), &watched, &columns, basis);
        Ok(())
    }
}
