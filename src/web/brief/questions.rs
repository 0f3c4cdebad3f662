//! The five questions of a brief. All but the first and the fourth are the Workload panel's own sentences.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::design::examples::Blank;
use crate::design::{Design, Requirements};
use crate::finding::TOP;
use crate::numbers::typed;
use crate::web::controls::{
    Lens, Part, button, div, field, link, list, live_text, menu, nothing, row, shown_if, when,
};
use crate::web::editor::partitions;
use crate::web::editor::workload::{capacity, events, price, traffic};
use crate::web::state::{App, Dialog};

pub fn questions(app: App) -> AnyView {
    let design = Lens::design();
    let from_file = link("From a file", move || app.dialog.set(Some(Dialog::Metrics(None, Vec::new()))));
    let one_unit = live_text(move || {
        format!("How much does one {} serve?", design.with(|design| design.policy().unit()))
    });
    let blanks =
        list(Blank::ALL.iter().map(|blank| {
            button("", blank.words(), move || app.switch_to(blank.design(app.now).into(), None))
        }));
    row![
        question(
            1,
            row!["What do you scale?"],
            row![resource(design), div("sentence", price::sentence(design))]
        ),
        question(
            2,
            row!["What traffic do you expect?"],
            row![div("sentence", traffic::sentence(design)), from_file]
        ),
        question(3, one_unit, div("sentence", capacity::sentence(design))),
        question(4, row!["What must hold?"], requirements(design)),
        question(5, row!["Any days that are special?"], events::lines(field!(design.load))),
        div(
            "actions ways",
            row![
                menu("link", "Start from an empty policy", blanks),
                link("Open your files", move || app.dialog.set(Some(Dialog::Open)))
            ]
        ),
    ]
}

fn question(number: usize, title: AnyView, body: AnyView) -> AnyView {
    let id = format!("question-{number}");
    view! {
        <section class="card question" aria-labelledby=id.clone()><h2><span class="step-number" aria-hidden="true">{number}</span><span id=id.clone()>{title}</span></h2>{body}</section>
    }
    .into_any()
}

fn resource(design: Lens<Design>) -> AnyView {
    let (now, chosen) = (design.app.now, design.memo(|design| (design.scaled(), design.load.is_queue)));
    let set =
        move |scaled: Blank, is_queue: bool| design.update(|design| design.set_scaled(scaled, is_queue, now));
    let chip = move |label: &'static str, scaled: Option<Blank>| {
        let is_chosen = move || {
            chosen.with(|(own, is_queue)| scaled.map_or(*is_queue, |scaled| scaled == *own && !is_queue))
        };
        let host =
            move || Some(chosen.get().0).filter(|own| *own != Blank::ServiceBus).unwrap_or(Blank::AppService);
        let choose = move |_| set(scaled.unwrap_or_else(host), scaled.is_none());
        view! { <button type="button" class="button" aria-pressed=move || is_chosen().to_string() on:click=choose>{label}</button> }.into_any()
    };
    let chips = row![
        chip("Service Bus", Some(Blank::ServiceBus)),
        chip("App Service plan", Some(Blank::AppService)),
        chip("Scale set", Some(Blank::ScaleSet)),
        chip("Alibaba group", Some(Blank::Alibaba)),
        chip("Consumers of a queue", None),
    ];
    let host = shown_if(design.memo(|design| design.load.is_queue), move || {
        let hosts = [Blank::AppService, Blank::ScaleSet, Blank::Alibaba];
        let scaled = design.map(Design::scaled, move |design, scaled| design.set_scaled(scaled, true, now));
        row![
            scaled
                .choose_among(("What the consumers run on", "This is the resource that is scaled."), &hosts),
            " "
        ]
    });
    let typing =
        move |about, show: fn(&Design) -> String, take: fn(&mut Design, &str, i64) -> Result<(), String>| {
            design.control(about, Box::new(show)).input(Vec::new(), move |text| {
                let mut changed = design.get();
                take(&mut changed, text, now)?;
                design.try_set(changed)
            })
        };
    let name = typing(
        ("Resource name", "The name of the resource that is scaled. For Azure you can paste its id."),
        Design::resource_name,
        Design::name_resource,
    );
    let queue = shown_if(design.memo(|design| design.queue_name().is_some()), move || {
        let about = (
            "Queue",
            "The Service Bus queue that the rules watch, as namespace/queue or by its resource id.",
        );
        row![
            ", on the queue ",
            typing(about, |design| design.queue_name().unwrap_or_default(), Design::name_queue)
        ]
    });
    let partitions = shown_if(design.memo(|design| design.scaled() == Blank::ServiceBus), move || {
        Part::policy().part(TOP, |policy| policy.azure().cloned()).map_or_else(nothing, partitions)
    });
    row![div("actions chips", chips), div("sentence", row![host, "Named ", name, partitions, queue])]
}

fn requirements(design: Lens<Design>) -> AnyView {
    let asked: Lens<Requirements> = design.map(Design::requirements, Design::set_requirements);
    let service = when(asked.memo(|asked| asked.wait.is_some()), move |is_queue| match is_queue {
        true => {
            let wait =
                asked.map(|asked| asked.wait.unwrap_or_default(), |asked, wait| asked.wait = Some(wait));
            row![
                "No message waits over ",
                wait.amount_of(
                    "min",
                    ("Longest wait", "In minutes, from its arrival until a consumer takes it.")
                ),
                " minutes"
            ]
        }
        false => row![
            "At most ",
            field!(asked.overload).count(("Most overloaded minutes", "Over the whole run.")),
            " overloaded minutes"
        ],
    });
    let headroom = field!(asked.headroom)
        .amount_of("%", ("Headroom", "In percent. The policy must bear this much growth too."));
    let floor = field!(asked.floor).count(("Fewest units", "For availability, however low the traffic is."));
    let parse = |text: &str| match text.trim().trim_start_matches(['$', '€', '£']) {
        "" | "none" | "no" => Ok(None),
        amount => typed::large_number(amount)
            .ok()
            .filter(|amount| *amount > 0.0)
            .map(Some)
            .ok_or("Type an amount, or leave it empty.".to_owned()),
    };
    let show = |budget: &Option<f64>| budget.map(|amount| amount.to_string()).unwrap_or_default();
    let budget = field!(asked.budget).typed(
        ("Budget", "The most that an ordinary month may cost. Leave it empty for no limit."),
        Vec::new(),
        Box::new(show),
        Box::new(parse),
    );
    let units = live_text(move || {
        design.with(|design| {
            format!(" {}{}", design.policy().unit(), if design.requirements().floor == 1 { "" } else { "s" })
        })
    });
    row![
        div("sentence", row![service, ", even if the traffic is ", headroom, "% higher"]),
        div("sentence", row!["At least ", floor, units, ". Budget a month: ", budget]),
    ]
}
