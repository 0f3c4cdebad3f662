//! What stands in the way of a brief, and the least change that would do.

use super::aim::{Aim, Budget};
use super::bench::{Role, Service};
use super::descent::Ranked;
use super::designing::{Effort, Task, whole_units};
use super::space::Space;
use crate::assess::{self, Assessment, Verdict};
use crate::design::Design;
use crate::finding::Severity;
use crate::money::MONTH_HOURS;
use crate::words;

const WORK: usize = 20_000_000;

/// `answer` is the design that `best` makes. `None` if it meets the brief.
pub(super) fn of(
    task: &Task,
    space: &Space,
    best: &Ranked,
    answer: &Design,
    effort: Effort,
) -> Option<String> {
    let (asked, most, unit) = (answer.requirements(), answer.usage().most, answer.policy().unit());
    if asked.floor > most {
        return Some(format!(
            "You ask for at least {}, and it can have at most {most}. Lower that floor.",
            words::count(asked.floor, unit)
        ));
    }
    if best.rank.shortfall() > 0.0 {
        return Some(beyond_reach(task, space, best));
    }
    let outcome = answer.run().ok()?;
    let (cost, price) = (outcome.summary.monthly_cost, answer.tariff().price);
    if let Some(((budget, cost), price)) =
        asked.budget.zip(cost).filter(|(budget, cost)| cost > budget).zip(price)
    {
        return Some(over_budget(task, space, best, [budget, cost, price], effort));
    }
    let findings = assess::findings(answer, Some(&outcome), task.now);
    let assessment = Assessment::from_parts(answer, Ok(&outcome), findings, assess::Trials::default());
    let is_refused = assessment.count(Severity::Error) > 0;
    (assessment.verdict == Verdict::Fail).then(|| match is_refused {
        true => format!("The cloud would refuse it as it stands. {}", assessment.reason()),
        false => format!("{}. {}", assessment.headline(), assessment.reason()),
    })
}

/// The worst that a candidate serves in a case that must hold.
fn worst(task: &Task, space: &Space, ranked: &Ranked) -> Service {
    let (search, aim) = (task.search(space, &task.whole, 0), task.aim(&task.whole));
    let required = (0..aim.goals.len())
        .filter(|case| aim.goals[*case].is_some() && task.whole.cases[*case].role != Role::Margin);
    let services = required.filter_map(|case| Some(search.played(&ranked.candidate, case)?.service));
    services.fold(Service::default(), |most, own| Service {
        overload: most.overload.max(own.overload),
        wait: most.wait.max(own.wait),
    })
}

/// "allow 15 minutes of overload".
fn allowing(design: &Design, service: Service) -> String {
    match design.tolerance().wait {
        Some(_) => format!("allow a wait of {}", words::count(service.wait.ceil() as i64, "minute")),
        None => format!("allow {} of overload", words::count(service.overload, "minute")),
    }
}

fn beyond_reach(task: &Task, space: &Space, best: &Ranked) -> String {
    let (design, usage) = (&task.design, task.design.usage());
    let (headroom, unit) = (design.requirements().headroom, design.policy().unit());
    let of_events = task.needs.events.iter().map(|event| event.need).fold(0.0, f64::max);
    let (what, need) =
        if of_events > task.needs.peak { ("event", of_events) } else { ("peak", task.needs.peak) };
    let allow = allowing(design, worst(task, space, best));
    if whole_units(need) <= usage.most {
        return format!(
            "No policy was found that serves every minute, since the run starts with too little. Start it at a larger size, or {allow}."
        );
    }
    let with =
        if headroom > 0.0 { format!(" with {}% headroom", words::number(headroom)) } else { String::new() };
    let larger = match usage.sizes.rungs() {
        Some([first, ..]) => match [2, 4]
            .into_iter()
            .find(|partitions| *partitions > first && (16 * partitions) as f64 >= need)
        {
            Some(partitions) => format!("take {partitions} partitions"),
            None => "split the traffic among more namespaces".to_owned(),
        },
        None => {
            let serves = crate::numbers::significant(design.load.serves() * need / usage.most as f64 * 1.005);
            format!(
                "take a size of which one {unit} serves {} {}",
                words::number(serves),
                design.traffic_measure()
            )
        }
    };
    let bearable = ((usage.most as f64 / need * (100.0 + headroom)) - 100.0).floor();
    let less = (bearable >= 0.0).then(|| format!("ask for {bearable}% headroom"));
    format!(
        "The {what} needs {}{with}, and it can have at most {}. {}.",
        words::count(whole_units(need), unit),
        usage.most,
        words::capitalised(&words::either([larger].into_iter().chain(less).chain([allow])))
    )
}

fn over_budget(
    task: &Task,
    space: &Space,
    best: &Ranked,
    [budget, cost, price]: [f64; 3],
    effort: Effort,
) -> String {
    let (design, least) = (&task.design, task.design.least());
    let money = |amount: f64| design.assumptions.currency.amount(amount);
    let least_cost = least as f64 * MONTH_HOURS * price;
    let needed = format!("Raise the budget by {} to {}", money((cost - budget).ceil()), money(cost.ceil()));
    if least_cost > budget {
        let size = words::count(least, design.policy().unit());
        return format!(
            "The floor of {size} alone costs {} a month, and the budget is {}. {needed}.",
            money(least_cost),
            money(budget)
        );
    }
    let within = (effort == Effort::Final)
        .then(|| within_budget(task, space, best, budget / cost, budget / price))
        .flatten();
    // Being overloaded for days is no way out.
    let within = within.filter(|service| service.overload * 20 < task.whole.minutes());
    let asked = design.requirements();
    let within = within.filter(|service| {
        asked.wait.map_or(service.overload as i64 > asked.overload, |wait| service.wait > wait)
    });
    let otherwise = within.map_or(String::new(), |service| format!(", or {}", allowing(design, service)));
    format!(
        "The cheapest policy found that serves as asked costs {} a month, and the budget is {}. {needed}{otherwise}.",
        money(cost.ceil()),
        money(budget)
    )
}

/// How the policy that overloads least serves, at `share` of the answer's cost. `month` is that in unit-hours.
fn within_budget(task: &Task, space: &Space, best: &Ranked, share: f64, month: f64) -> Option<Service> {
    let (search, usual) = (task.search(space, &task.whole, WORK), task.aim(&task.whole));
    let run = search.played(&best.candidate, 0)?.unit_hours * share;
    let counts = |(case, goal): (&super::bench::Case, &Option<Service>)| {
        goal.filter(|_| case.role != Role::Margin).map(|_| Service::ANY)
    };
    let caps = task.whole.cases.iter().zip(&usual.goals).map(counts).collect();
    let aim = Aim {
        caps,
        goals: vec![None; usual.goals.len()],
        budget: Some(Budget { run, month: f64::INFINITY }),
        burst: None,
        ..usual
    };
    let found = search.best_from([best.candidate.clone()], &aim).filter(|found| found.rank.holds());
    let fixed = task.fixed(size_within(&task.design, month));
    let as_fixed = task
        .search(&fixed, &task.whole, 0)
        .ranked(fixed.start(), &aim, None)
        .map(|ranked| worst(task, &fixed, &ranked));
    let services = found.map(|found| worst(task, space, &found)).into_iter().chain(as_fixed);
    services.min_by(|a, b| (a.overload as f64 + a.wait).total_cmp(&(b.overload as f64 + b.wait)))
}

/// The largest size that a month's unit-hours pay for.
fn size_within(design: &Design, month: f64) -> i64 {
    design.policy().sizes().below((month / MONTH_HOURS) as i64 + 1)
}
