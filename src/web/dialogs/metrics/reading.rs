//! How a file is to be read. Each field can be changed at any time, and leaves the others as they are.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::web::controls::{
    self, About, Control, ZONE_HELP, button, div, labelled, list, live, nothing, row, shown_if,
};
use crate::web::dialogs::paragraph;
use crate::web::memo::Memo;
use crate::words;
use crate::workload::import::{DateOrder, Decimal, Error, Form, Options, TimeChoice};

fn numbers(choice: &TimeChoice) -> Vec<String> {
    choice.columns.iter().map(usize::to_string).collect()
}

/// Why the file cannot be used yet, with a button for each answer.
pub fn question(options: RwSignal<Options>, form: Memo<Form>, error: Memo<Option<Error>>) -> AnyView {
    live(move || {
        let (Some(error), form) = (error.get(), form.get()) else { return nothing() };
        let order = |order: DateOrder| {
            button("button", words::capitalised(order.words()), move || {
                options.write().date_order = Some(order)
            })
        };
        let decimal = |mark: &'static Decimal| {
            button("button", words::capitalised(mark.words()), move || options.write().decimal = Some(*mark))
        };
        let time = |choice: TimeChoice| {
            button("button", choice.label.clone(), move || options.write().time_columns = numbers(&choice))
        };
        let (asked, answers) = match error {
            Error::Unreadable(why) => {
                return view! { <p class="callout error" role="alert">{why}</p> }.into_any();
            }
            Error::DateOrder(_) => ("Which comes first?", list(form.date_orders.into_iter().map(order))),
            Error::Zone(_) => ("Choose the clock below.", nothing()),
            Error::Decimal(_) => ("Which is the decimal mark?", list(Decimal::ALL.iter().map(decimal))),
            Error::TimeColumn(_) => {
                ("Which is the time of the values?", list(form.time_choices.into_iter().map(time)))
            }
        };
        div("callout warning", row![paragraph(format!("{error} {asked}")), div("actions", answers)])
    })
}

/// What a field offers and what it holds, or `None` if the file leaves no choice.
type Offer = Option<(controls::Options, Option<String>)>;

fn select(about: About, offer: Memo<Offer>, choose: impl Fn(&str) + Copy + Send + Sync + 'static) -> AnyView {
    shown_if(Memo::new(move |_| offer.with(Option::is_some)), move || {
        let value = move || offer.get().and_then(|(_, value)| value).unwrap_or("?".to_owned());
        let options = Signal::derive(move || offer.get().map(|(options, _)| options).unwrap_or_default());
        labelled(about.0, Control::loose(about, value).select(options, Box::new(choose)))
    })
}

fn offer_all<C: Choice>(chosen: Option<C>) -> (controls::Options, Option<String>) {
    let options = C::ALL.iter().map(|choice| (choice.wire().to_owned(), choice.words().to_owned()));
    (options.collect(), chosen.map(|choice| choice.wire().to_owned()))
}

fn named<C: Choice>(wire: &str) -> Option<C> {
    C::ALL.iter().copied().find(|choice| choice.wire() == wire)
}

pub fn fields(options: RwSignal<Options>, form: Memo<Form>) -> AnyView {
    let offer = |make: fn(Form, Options) -> Offer| Memo::new(move |_| make(form.get(), options.get()));
    let sheets = offer(|form, given| {
        let names = form.sheets.iter().map(|name| (name.clone(), name.clone()));
        (!form.sheets.is_empty()).then(|| (names.collect(), given.sheet.or(form.sheet)))
    });
    let times = offer(|form, given| {
        let choices =
            form.time_choices.iter().map(|choice| (numbers(choice).join(" "), choice.label.clone()));
        let given = Some(given.time_columns).filter(|columns| !columns.is_empty());
        let chosen = given.or(form.time.as_ref().map(numbers)).map(|columns| columns.join(" "));
        (!form.time_choices.is_empty()).then(|| (choices.collect(), chosen))
    });
    let orders = offer(|form, given| {
        let is_open = !form.date_orders.is_empty() || given.date_order.is_some();
        is_open.then(|| offer_all(form.date_order.or(given.date_order)))
    });
    let marks = offer(|form, given| {
        (form.has_marks || given.decimal.is_some()).then(|| offer_all(given.decimal.or(form.decimal)))
    });
    let clock = shown_if(Memo::new(move |_| form.with(|form| form.needs_zone)), move || {
        let zone = move || options.get().zone.or(form.get().zone).unwrap_or_default();
        let control = Control::loose(("Time zone of the file", ZONE_HELP), zone);
        labelled("Clock", control.zone(Box::new(move |name| options.write().zone = Some(name))))
    });
    let all = row![
        select(("Sheet", "The sheets that hold a series."), sheets, move |name| options.write().sheet =
            Some(name.to_owned())),
        select(("Time columns", "Where the time of each row stands."), times, move |numbers| {
            options.write().time_columns = numbers.split(' ').map(str::to_owned).collect();
        }),
        select(("Date order", "Which part of a date comes first."), orders, move |wire| options
            .write()
            .date_order =
            named(wire)),
        clock,
        select(("Decimal mark", "The other mark sets thousands apart."), marks, move |wire| options
            .write()
            .decimal =
            named(wire)),
    ];
    div("reading", all)
}
