//! Windows time zone ids and their IANA zones. The pairs follow Unicode CLDR 49.

/// One id to a line: the id, its IANA zone, `documented` if Azure's schema lists it, and other names for it.
const TABLE: &str = include_str!("windows_zones.tsv");

/// The id to prefer among several whose clocks agree.
const COMMON: &[&str] = &[
    "UTC",
    "GMT Standard Time",
    "W. Europe Standard Time",
    "FLE Standard Time",
    "Turkey Standard Time",
    "India Standard Time",
    "China Standard Time",
    "Tokyo Standard Time",
    "AUS Eastern Standard Time",
    "Eastern Standard Time",
    "Central Standard Time",
    "Pacific Standard Time",
];

struct Row {
    id: &'static str,
    iana: &'static str,
    documented: bool,
    aliases: Vec<&'static str>,
}

static ROWS: std::sync::LazyLock<Vec<Row>> = std::sync::LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut cells = line.split('\t');
        let (id, iana, listed) = (cells.next()?, cells.next()?, cells.next()?);
        Some(Row { id, iana, documented: listed == "documented", aliases: cells.collect() })
    };
    TABLE.lines().filter_map(row).collect()
});

fn by_windows_name(name: &str) -> Option<&'static Row> {
    let named = |other: &&str| other.eq_ignore_ascii_case(name);
    ROWS.iter().find(|row| named(&row.id) || row.aliases.iter().any(named))
}

pub fn iana_name(windows_name: &str) -> Option<&'static str> {
    by_windows_name(windows_name).map(|row| row.iana)
}

/// The id for a Windows name, or for the IANA zone that stands for it.
pub fn id(name: &str) -> Option<&'static str> {
    by_windows_name(name)
        .or_else(|| ROWS.iter().find(|row| row.iana.eq_ignore_ascii_case(name)))
        .map(|row| row.id)
}

pub fn is_documented(id: &str) -> bool {
    ROWS.iter().any(|row| row.id == id && row.documented)
}

pub fn is_common(id: &str) -> bool {
    COMMON.contains(&id)
}

/// Each id with its IANA zone, without the two that Windows has retired.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    ROWS.iter().filter(|row| id(row.iana) == Some(row.id)).map(|row| (row.id, row.iana))
}
