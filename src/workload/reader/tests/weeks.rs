use super::*;

const ENGLISH: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Each cell is 100 times its day from Monday, plus its hour. `first` is the day of the first column.
fn table(names: [&str; 7], first: usize, label: fn(usize) -> String) -> Vec<Vec<String>> {
    let days = || (first..first + 7).map(|day| day % 7);
    let head = ["Hour".to_owned()].into_iter().chain(days().map(|day| names[day].to_owned())).collect();
    let row =
        |hour| [label(hour)].into_iter().chain(days().map(|day| (day * 100 + hour).to_string())).collect();
    [head].into_iter().chain((0..24).map(row)).collect()
}

fn joined(rows: &[Vec<String>], separator: &str) -> String {
    rows.iter().map(|row| row.join(separator) + "\n").collect()
}

fn week(text: &str) -> Result<Vec<f64>, String> {
    match read("week", text.as_bytes(), &Options::default(), &mut |_| ()).result {
        Ok(Content::Week(week)) => Ok(week.values),
        Ok(Content::Series(_)) => Err("It is a recording.".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

#[test]
fn a_week_is_the_same_however_it_is_laid_out() {
    let plain = table(ENGLISH, 0, |hour| hour.to_string());
    let turned: Vec<Vec<String>> =
        (0..8).map(|column| plain.iter().map(|row| row[column].clone()).collect()).collect();
    let german = ["Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag"];
    let chinese = ["周一", "周二", "周三", "周四", "周五", "周六", "周日"];
    let expected: Vec<f64> = (0..168).map(|index| f64::from(index / 24 * 100 + index % 24)).collect();
    for text in [
        joined(&plain, ","),
        joined(&turned, "\t"),
        format!("Messages a second\n\n{}Total,1,2,3,4,5,6,7", joined(&plain, ",").to_uppercase()),
        joined(
            &table(ENGLISH, 6, |hour| {
                format!("{} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
            }),
            ",",
        ),
        joined(&table(german, 0, |hour| format!("{hour:02}:00-{:02}:00", hour + 1)), ";"),
        joined(&table(chinese, 0, |hour| format!("{hour:02}:00:00")), ","),
        joined(&table(ENGLISH, 0, |hour| (hour + 1).to_string()), "\t"),
    ] {
        assert_eq!(week(&text).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn a_hole_in_a_week_is_named() {
    let mut rows = table(ENGLISH, 0, |hour| hour.to_string());
    rows[10][2].clear();
    assert_eq!(week(&joined(&rows, ",")).unwrap_err(), "Tuesday at 09:00: “” is not a number of 0 or more.");
    rows.remove(10);
    assert_eq!(
        week(&joined(&rows, ",")).unwrap_err(),
        "The table of the week lacks the hour 9. It needs all 24."
    );
}

#[test]
fn seven_dated_rows_with_their_weekdays_are_a_recording() {
    let rows = (4..).zip(ENGLISH).map(|(day, name)| format!("{name},2027-01-{day:02},{day}0\n"));
    assert_eq!(open(format!("day,date,cpu\n{}", rows.collect::<String>())).unwrap().recording.steps.len(), 7);
}
