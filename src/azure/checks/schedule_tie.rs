use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-tie",
        severity: Severity::Warning,
        explanation: "Two recurring profiles start in the same minute, and Azure does not say which wins. The \
            preview takes the one listed first.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let mut starts: Vec<(time::Minute, &Profile)> = Vec::new();
    for profile in &setting.profiles {
        starts.extend(
            schedule::occurrences(profile, Span::lasting(context.now, WEEK))
                .into_iter()
                .map(|(span, _)| (span.start, profile)),
        );
    }
    starts.sort_by_key(|(start, _)| *start);
    let mut reported = Vec::new();
    for pair in starts.windows(2).filter(|pair| pair[0].0 == pair[1].0 && !pair[0].1.scales_like(pair[1].1)) {
        let (at, first, second) = (pair[0].0, pair[0].1, pair[1].1);
        let shown = if second.is_helper() { first } else { second };
        if !reported.contains(&shown.id) {
            reported.push(shown.id);
            let when = Zone::or_utc(shown.zone_name().unwrap_or_default()).format(at, "%a %H:%M");
            let headline = format!("{} and {} both start on {when}.", first.title(), second.title());
            let finding =
                CHECK.code.at(shown.place(Field::Start), headline, "Azure does not say which one wins.");
            found.push(finding.fix_if(
                first.is_helper() || second.is_helper(),
                "Drop the needless end",
                [Edit::RewriteEnds],
            ));
        }
    }
}
