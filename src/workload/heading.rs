//! What the heading of a column says: a statistic, a unit, a zone, or the part that the column plays.

use super::Statistic;
use crate::time::{Zone, parse_offset};

/// Its words in lower case. `NamespaceCPUUsage` and `namespace_cpu_usage` have the same three.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for word in text.replace('İ', "I").split(|letter: char| !letter.is_alphanumeric()) {
        let letters: Vec<char> = word.chars().take(200).collect();
        let mut term = String::new();
        for (at, letter) in letters.iter().enumerate() {
            let follows_lower = at > 0 && letters[at - 1].is_lowercase();
            let leads_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            let changes_script = at > 0
                && letter.is_ascii() != letters[at - 1].is_ascii()
                && (*letter > '\u{2e80}' || letters[at - 1] > '\u{2e80}');
            if !term.is_empty()
                && (changes_script || (letter.is_uppercase() && (follows_lower || leads_lower)))
            {
                terms.push(std::mem::take(&mut term));
            }
            term.extend(letter.to_lowercase());
        }
        terms.extend(Some(term).filter(|term| !term.is_empty()));
    }
    terms
}

/// Only its letters and digits, in lower case.
pub fn plain(text: &str) -> String {
    terms(text).concat()
}

fn has_any(text: &str, words: &str) -> bool {
    terms(text).iter().any(|term| is_among(term, words))
}

fn is_among(term: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == term)
}

fn statistic_of(term: &str) -> Option<Statistic> {
    let spellings = [
        (Statistic::Average, "avg average mean ortalama ort mittelwert 平均值"),
        (Statistic::Max, "max maximum maks maksimum 最大值"),
        (Statistic::Min, "min minimum 最小值"),
        (Statistic::Sum, "sum total toplam summe 总计"),
        (Statistic::Count, "count"),
    ];
    spellings.into_iter().find(|(_, words)| is_among(term, words)).map(|(statistic, _)| statistic)
}

/// As monitors add it: "CPU (Avg)", `avg_CounterValue`, `max:system.cpu`, `valueSum`.
pub fn statistic_in(text: &str) -> Option<Statistic> {
    // Windows calls the whole of a machine "_Total".
    let text = &text.replace("(_Total)", "");
    let bracketed = text.split(['(', '[']).skip(1).find_map(|rest| statistic_of(terms(rest).first()?));
    let terms = terms(text);
    // In "Network In Total" and "InstanceCount" the last word is part of the name.
    let is_name =
        |statistic: &Statistic| matches!(statistic, Statistic::Sum | Statistic::Count) && !is_generic(text);
    let leading = terms
        .first()
        .and_then(|term| statistic_of(term))
        .filter(|statistic| terms[0] == "sum" || !is_name(statistic));
    let elsewhere =
        terms.iter().rev().filter_map(|term| statistic_of(term)).find(|statistic| !is_name(statistic));
    bracketed.or(leading).or(elsewhere.filter(|_| !text.contains("/min")))
}

pub fn is_only_a_statistic(text: &str) -> bool {
    statistic_of(&plain(text)).is_some()
}

/// Whether it says nothing of what was measured, as "Value" and "Average" do.
pub fn is_generic(text: &str) -> bool {
    let is_empty = |term: &String| {
        statistic_of(term).is_some()
            || is_among(
                term,
                "value values val counter metric std dev y data değer wert valeur valor 值 数值",
            )
    };
    terms(text).iter().all(is_empty)
}

pub fn is_unit(text: &str) -> bool {
    let units = "percent percentage pct yüzde count counts adet ms s sec seconds b bytes kb mb gb kib mib gib msg msgs \
                 messages req requests per min unit units local";
    !text.is_empty() && zone_in(text).is_some() || terms(text).iter().all(|term| is_among(term, units))
}

/// Such as "yyyy-mm-dd hh:mm", in a row of units.
pub fn is_time_pattern(text: &str) -> bool {
    has_any(text, "yyyy hh iso")
}

pub fn is_time(text: &str) -> bool {
    let words = "time timestamp date datetime ts t epoch unix when zaman tarih saat zeit uhrzeit datum heure fecha hora \
                 aika klo tid tijd czas 时间 日期 时间戳 時間 日時";
    has_any(text, words)
}

/// A time that goes with a sample, and is not when the sample began.
pub fn is_secondary_time(text: &str) -> bool {
    has_any(text, "end until to ingestion ingested received exported updated modified bitiş ende")
}

pub fn is_hour(text: &str) -> bool {
    is_among(&plain(text), "hour hourofday hr hh h saat stunde heure hora 小时 时")
}

pub fn is_minute(text: &str) -> bool {
    is_among(&plain(text), "minute min mm dakika minuto 分钟 分")
}

pub fn is_counter(text: &str) -> bool {
    terms(text)
        .iter()
        .all(|term| is_among(term, "index idx row no nr n id number line unnamed 0 sıra sira 序号"))
}

/// Whether its values are instances that do one job, so that their mean is what a rule sees.
pub fn is_instance(text: &str) -> bool {
    has_any(text, "instance computer host hostname vm vmname node server machine pod sunucu 实例")
}

/// For a column that names each row's metric. The lowest rank is the surest.
pub fn rank_as_metric_column(text: &str) -> Option<usize> {
    let names = "metricname metric countername counter name query measurement metrik 指标 监控项";
    names.split(' ').position(|name| name == plain(text))
}

/// "Time (UTC+08:00)", "TimeGenerated [UTC]" or "Time zone: Europe/Istanbul".
pub fn zone_in(text: &str) -> Option<Zone> {
    let text = text.replace('−', "-");
    let words = || {
        text.split(|letter: char| letter.is_whitespace() || "()[],;（）".contains(letter))
            .filter(|word| !word.is_empty())
    };
    let in_brackets = || match clock_hint(&text)? {
        "北京时间" => Zone::find("Asia/Shanghai"),
        windows_name => Zone::find(windows_name).filter(|_| Zone::is_windows_name(windows_name)),
    };
    let by_name = words()
        .filter(|word| word.contains('/'))
        .find_map(|word| Zone::find(word.trim_end_matches('.')))
        .or_else(in_brackets);
    by_name.or_else(|| {
        let upper = text.to_ascii_uppercase();
        let is_word = |at: &usize| !upper[at + 3..].starts_with(|letter: char| letter.is_ascii_alphabetic());
        let named = upper.find("UTC").or(upper.find("GMT")).filter(is_word).map(|at| at + 3);
        let bare = || upper.find("(+").or(upper.find("(-")).map(|at| at + 1);
        let rest = upper[named.or_else(bare)?..].replace(' ', "");
        let is_offset = |letter: char| letter.is_ascii_digit() || "+-:".contains(letter);
        let offset =
            rest.split(|letter| !is_offset(letter)).next().unwrap_or_default().trim_end_matches([':', '-']);
        parse_offset(if offset.starts_with(['+', '-']) { offset } else { "" }).map(Zone::fixed)
    })
}

/// What a time's heading says in brackets, if that reads like a clock: "Time (Eastern)", "Zeit (MEZ)".
pub fn clock_hint(text: &str) -> Option<&str> {
    let words = "local eastern central mountain pacific time zone ortszeit yerel";
    let is_hint = |part: &&str| {
        let is_abbreviation = (3..=4).contains(&part.len())
            && part.bytes().all(|letter| letter.is_ascii_uppercase())
            && part.ends_with(['T', 'Z']);
        let lists_cities =
            part.contains(", ") && part.split(", ").all(|city| city.starts_with(char::is_uppercase));
        (is_abbreviation || lists_cities || has_any(part, words) || part.ends_with("时间"))
            && !is_time_pattern(part)
    };
    text.split(['(', '[', '（']).skip(1).filter_map(|rest| rest.split([')', ']', '）']).next()).find(is_hint)
}

pub fn is_zone(text: &str) -> bool {
    has_any(text, "zone timezone tz offset zeitzone 时区")
}

/// Whether a high value means room to spare.
pub fn is_about_spare(text: &str) -> bool {
    let words = "free idle available availability avail usable remaining unused headroom frei freier leerlauf verfügbar \
                 verfügbarer boş boşta libre inactif inactivo disponible";
    has_any(text, words) || ["空闲", "可用", "剩余", "空き"].iter().any(|word| text.contains(word))
}

/// Whether it is measured in bytes or in cores.
pub fn is_an_amount(text: &str) -> bool {
    let is_share = text.contains('%') || has_any(text, "percent percentage pct");
    // `terms` takes "GiB" and "mCores" apart.
    let has = |unit: &str| {
        text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(unit))
    };
    !is_share
        && (has_any(text, "bytes cores millicores")
            || ["kb", "mb", "gb", "kib", "mib", "gib"].into_iter().any(has))
}

/// A statistic that no rule can watch.
pub fn is_a_spread(text: &str) -> bool {
    has_any(text, "p50 p75 p90 p95 p99 percentile quantile median stddev stdev std variance")
}

/// A row or an instance that stands for all the others.
pub fn is_a_total(text: &str) -> bool {
    is_among(&plain(text), "total totals all sum overall grandtotal gesamt toplam 合计 总计")
}
