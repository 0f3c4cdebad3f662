//! The words that stand in dates and clock times, in the languages that spreadsheets write them in.

use std::collections::HashMap;
use std::sync::LazyLock;

use pure_rust_locales::{Locale, locale_match};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Month(u32),
    Morning,
    Afternoon,
    /// Minutes ahead of UTC.
    Zone(i64),
    /// It follows the hour, as in 13h05.
    Hour,
    /// A weekday or a joining word, which adds nothing.
    Filler,
}

/// Where two of them use one word differently, the earlier wins.
const LOCALES: [Locale; 20] = [
    Locale::en_US,
    Locale::tr_TR,
    Locale::de_DE,
    Locale::de_AT,
    Locale::fr_FR,
    Locale::es_ES,
    Locale::it_IT,
    Locale::pt_BR,
    Locale::nl_NL,
    Locale::pl_PL,
    Locale::sv_SE,
    Locale::da_DK,
    Locale::nb_NO,
    Locale::fi_FI,
    Locale::ru_RU,
    Locale::el_GR,
    Locale::zh_CN,
    Locale::zh_TW,
    Locale::ja_JP,
    Locale::ko_KR,
];

/// Only abbreviations that mean one offset the world over.
const ZONES: [(&str, i64); 16] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("cet", 60),
    ("cest", 120),
    ("eet", 120),
    ("eest", 180),
    ("trt", 180),
    ("msk", 180),
    ("sgt", 480),
    ("hkt", 480),
    ("jst", 540),
    ("est", -300),
    ("edt", -240),
    ("pst", -480),
    ("pdt", -420),
];

const FILLERS: [&str; 22] = [
    "t", "at", "st", "nd", "rd", "th", "de", "à", "um", "uhr", "kl", "klo", "г", "r", "m", "年", "月", "日",
    "分", "秒", "년", "분",
];

static WORDS: LazyLock<HashMap<String, Word>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    let mut add = |text: &str, word: Word| {
        words.entry(folded(text.trim().trim_end_matches('.'))).or_insert(word);
    };
    ZONES.iter().for_each(|(name, offset)| add(name, Word::Zone(*offset)));
    ["h", "时", "時", "点", "시"].iter().for_each(|name| add(name, Word::Hour));
    FILLERS.iter().for_each(|name| add(name, Word::Filler));
    // Excel's own spellings, and the first letter of "a.m.".
    [("sept", Word::Month(9)), ("mrz", Word::Month(3)), ("a", Word::Morning), ("p", Word::Afternoon)]
        .into_iter()
        .for_each(|(name, word)| add(name, word));
    for locale in LOCALES {
        for months in [locale_match!(locale => LC_TIME::MON), locale_match!(locale => LC_TIME::ABMON)] {
            (1..).zip(months).for_each(|(number, name)| add(name, Word::Month(number)));
        }
        let halves = locale_match!(locale => LC_TIME::AM_PM);
        halves.iter().zip([Word::Morning, Word::Afternoon]).for_each(|(name, word)| add(name, word));
    }
    for locale in LOCALES {
        let days =
            locale_match!(locale => LC_TIME::DAY).iter().chain(locale_match!(locale => LC_TIME::ABDAY));
        days.for_each(|name| add(name, Word::Filler));
    }
    words
});

/// In lower case, with Turkish dotted and dotless i as one letter.
fn folded(text: &str) -> String {
    text.replace(['İ', 'ı'], "i").to_lowercase()
}

pub fn meaning(text: &str) -> Option<Word> {
    // Every ISO 8601 time has these two, so they are worth sparing the look-up.
    match text {
        "T" => Some(Word::Filler),
        "Z" => Some(Word::Zone(0)),
        _ => WORDS.get(&folded(text)).copied(),
    }
}

/// Where each day from Monday stands, if all seven are named once in one language.
pub fn weekdays_among(cells: &[&str]) -> Option<Vec<usize>> {
    let plain = |text: &str| folded(text.trim().trim_end_matches('.'));
    let cells: Vec<String> = cells.iter().map(|cell| plain(cell)).collect();
    LOCALES.into_iter().find_map(|locale| {
        let (long, short) = (locale_match!(locale => LC_TIME::DAY), locale_match!(locale => LC_TIME::ABDAY));
        let position = |day: usize| {
            // These lists start on Sunday. Chinese also has 周一 for 星期一.
            let (long, short) = (plain(long[(day + 1) % 7]), plain(short[(day + 1) % 7]));
            let names_it = |cell: &String| {
                cell.trim_start_matches(['周', '週']) == short
                    || (cell.chars().count() >= 2 && long.starts_with(cell.as_str()))
            };
            let mut found = (0..cells.len()).filter(|index| names_it(&cells[*index]));
            found.next().filter(|_| found.next().is_none())
        };
        (0..7).map(position).collect()
    })
}
