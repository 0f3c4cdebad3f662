//! Splits a text table into cells: by a separator, or by the spaces that line its columns up.

use super::grid::{Grid, Separator};
use super::week::is_week;

/// How much of a file is tried with each way of splitting it.
pub const HEAD_BYTES: usize = 64 * 1024;
/// Splitting is about this share of the whole reading.
const SHARE: f64 = 0.25;

pub fn split(text: &str, progress: &mut dyn FnMut(f64)) -> Grid {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let likeliest = likeliest_separator(head);
    let separator = declared_separator(head).unwrap_or(likeliest);
    let holds_values = |grid: &Grid| data_rows(grid) > 0 || is_week(grid);
    if !holds_values(&separated(head, separator, &mut |_| ())) && holds_values(&aligned(head)) {
        return aligned(text);
    }
    separated(text, separator, progress)
}

pub fn has_series(head: &str) -> bool {
    let grid = split(head, &mut |_| ());
    data_rows(&grid) > 0 || is_week(&grid)
}

fn data_rows(grid: &Grid) -> usize {
    grid.rows().filter(|row| row.is_data()).count()
}

/// Excel's `sep=;`.
fn declared_separator(head: &str) -> Option<u8> {
    let first_line = head.trim_start().lines().next()?.trim_matches('"').to_lowercase();
    first_line.strip_prefix("sep=")?.bytes().next()
}

/// On a tie the last wins. Commas come first, since they also stand inside dates and numbers.
fn likeliest_separator(head: &str) -> u8 {
    let merit = |separator: &u8| {
        let grid = separated(head, *separator, &mut |_| ());
        (is_week(&grid), data_rows(&grid), grid.rows().filter(|row| row.width() > 1).count() * 2 > grid.len())
    };
    [b',', b'|', b';', b'\t'].into_iter().max_by_key(merit).unwrap_or(b',')
}

fn separated(text: &str, separator: u8, progress: &mut dyn FnMut(f64)) -> Grid {
    let mut grid = Grid::new(match separator {
        b',' => Separator::Comma,
        b';' => Separator::Semicolon,
        _ => Separator::Other,
    });
    let bytes = text.as_bytes();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes);
    let mut record = csv::StringRecord::new();
    // The reader's own line count stops short of the empty lines that it skips.
    let (mut line, mut counted) = (1, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        let from = record.position().map_or(counted, |position| position.byte() as usize);
        let start = from + bytes[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += bytes[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        if !record[0].to_ascii_lowercase().starts_with("sep=") {
            grid.push(line, &record);
        }
        if grid.len().is_multiple_of(20_000) {
            progress(SHARE * counted as f64 / bytes.len() as f64);
        }
    }
    grid
}

/// As `az ... --output table` and PowerShell print them. A blank cell keeps its place.
fn aligned(text: &str) -> Grid {
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let is_ruler = |line: &str| line.contains("- -") || line.contains("-  ");
    let ruler =
        lines.iter().position(|(_, line)| is_ruler(line) && line.chars().all(|c| c == '-' || c == ' '));
    // A title above the header need not keep to the columns.
    let has_gutter = |(_, line): &(usize, &str)| line.trim().contains("  ");
    let header =
        ruler.map(|ruler| ruler.saturating_sub(1)).or(lines.iter().position(has_gutter)).unwrap_or(0);
    let starts = column_starts(&lines[header..], ruler.map(|ruler| lines[ruler].1));
    let mut grid = Grid::new(Separator::Other);
    for (index, (number, line)) in lines.iter().enumerate() {
        if starts.len() < 2 || index < header {
            grid.push(*number, line.split("  ").filter(|cell| !cell.trim().is_empty()));
        } else {
            let offsets: Vec<usize> = line.char_indices().map(|(offset, _)| offset).collect();
            let offset = |column: usize| starts.get(column).and_then(|at| offsets.get(*at)).copied();
            let cell = |column| {
                &line[offset(column).unwrap_or(line.len())..offset(column + 1).unwrap_or(line.len())]
            };
            grid.push(*number, (0..starts.len()).map(cell));
        }
    }
    grid
}

/// Columns start after places that are blank in every line: two in a row, or one between the dashes of a ruler.
fn column_starts(lines: &[(usize, &str)], ruler: Option<&str>) -> Vec<usize> {
    let mut filled: Vec<bool> = Vec::new();
    for (_, line) in lines {
        for (at, letter) in line.chars().enumerate() {
            if at == filled.len() {
                filled.push(false);
            }
            filled[at] |= !letter.is_whitespace();
        }
    }
    let mut starts = Vec::new();
    let mut blanks = usize::MAX;
    for (at, is_filled) in filled.into_iter().enumerate() {
        if !is_filled {
            blanks = blanks.saturating_add(1);
            continue;
        }
        let since_last = ruler.and_then(|ruler| ruler.get(*starts.last()?..at));
        let dashes_follow = ruler.and_then(|ruler| ruler.get(at..)).is_some_and(|rest| rest.contains('-'));
        if blanks >= 2 || (blanks == 1 && dashes_follow && since_last.is_some_and(|part| part.contains('-')))
        {
            starts.push(at);
        }
        blanks = 0;
    }
    starts
}
