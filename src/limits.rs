//! How much input is accepted. `docs/formats.md` states the same figures.

const MEGABYTE: usize = 1024 * 1024;

pub const POLICY_BYTES: usize = 16 * MEGABYTE;
pub const METRICS_BYTES: usize = 64 * MEGABYTE;
pub const NESTING: usize = 128;
pub const RUN_DAYS: i64 = 400;
/// Whole numbers up to here are exact as floats, and their sums cannot overflow.
pub const NUMBER: f64 = 1e15;
/// Far above any cloud's quota. It bounds the searches over sizes.
pub const SIZE: i64 = 100_000;
/// Each series costs two columns of memory in a run.
pub const SERIES: usize = 24;
/// Conditions, rules or tasks in one list. The checks compare them in pairs.
pub const ITEMS: usize = 250;

pub fn within(bytes: usize, limit: usize, what: &str) -> Result<(), String> {
    if bytes > limit {
        return Err(format!("The {what} is larger than the limit of {} MB.", limit / MEGABYTE));
    }
    Ok(())
}

/// Text from a file: UTF-16 after its byte-order mark, as Windows PowerShell saves it, and otherwise UTF-8.
/// `encoding_rs` would do this in one call, but its tables add 145 KB to the site.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes),
    }
}
