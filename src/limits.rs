//! How much input is accepted. `docs/formats.md` states the same figures.

const MEGABYTE: usize = 1024 * 1024;

pub const POLICY_BYTES: usize = 16 * MEGABYTE;
pub const METRICS_BYTES: usize = 64 * MEGABYTE;
/// Of the Terraform, Bicep and JSON files in a folder that is searched.
pub const FILES: usize = 20_000;
/// Of one file in a survey, and of all that an archive unpacks to.
pub const REPLY_BYTES: u64 = 256 << 20;
pub const UNPACKED_BYTES: u64 = 32 << 30;
pub const SURVEYED_FILES: usize = 200_000;
pub const NESTING: usize = 128;
pub const RUN_DAYS: i64 = 400;
/// Whole numbers up to here are exact as floats, and their sums cannot overflow.
pub const NUMBER: f64 = 1e15;
/// Far above any cloud's quota. It bounds the searches over sizes.
pub const SIZE: i64 = 100_000;
/// Each series costs two columns of memory in a run.
pub const SERIES: usize = 24;
/// The rows of a recording times its series.
pub const RECORDED_VALUES: usize = 16_000_000;
/// Tuning holds the load of each in memory.
pub const SCENARIOS: usize = 20;
pub const ALTERNATIVES: usize = 4;
/// Of a load, in percent.
pub const GROWTH: std::ops::RangeInclusive<f64> = -99.0..=10_000.0;
/// What an event or a scenario may multiply a load by.
pub const FACTOR: std::ops::RangeInclusive<f64> = 0.0..=1000.0;
/// Conditions, rules or tasks in one list. The checks compare them in pairs.
pub const ITEMS: usize = 250;

/// A table's series, with room for the columns of its times.
pub const COLUMNS: usize = ITEMS + 4;

pub fn within(bytes: usize, limit: usize, what: &str) -> Result<(), String> {
    if bytes > limit { Err(exceeded(limit, what)) } else { Ok(()) }
}

pub fn exceeded(limit: usize, what: &str) -> String {
    format!("The {what} is larger than the limit of {} MB.", limit / MEGABYTE)
}

pub fn too_many_files() -> String {
    let limit = crate::words::grouped(&FILES.to_string());
    format!(
        "The folder holds more than the limit of {limit} Terraform, Bicep and JSON files. Open a folder inside it."
    )
}
