//! The size of the resource, and the price of one unit.

use leptos::prelude::*;

use super::live_badge;
use crate::choice::Choice;
use crate::design::Design;
use crate::money::Currency;
use crate::sim::Assumption;
use crate::sku::Sku;
use crate::web::controls::{Lens, div, field, live, live_text, nothing, row, when};
use crate::workload::Provenance;

pub fn sentence(design: Lens<Design>) -> AnyView {
    let assumptions = field!(design.assumptions);
    let set_price = move |text: &str| {
        let mut changed = assumptions.get();
        changed.set(Assumption::Price, text).map_err(|expected| format!("It must be {expected}."))?;
        assumptions.try_set(changed)
    };
    let about = (
        "Price",
        "Of one unit for one hour. Your own wins over the list price. Empty it to go back to that.",
    );
    let shown = |design: &Design| design.tariff().price.map(|price| price.to_string()).unwrap_or_default();
    let price = design.control(about, Box::new(shown)).input(Vec::new(), set_price);
    let currencies = Currency::ALL.iter().map(|currency| (*currency, currency.wire().to_owned())).collect();
    let about = (
        "Currency",
        "Labels the price and the costs. Nothing is converted, and list prices are in USD only.",
    );
    let currency =
        field!(assumptions.currency).pick(about, currencies, |currency| currency.wire().to_owned());
    let provenance = design.memo(|design| {
        design
            .listed_price()
            .map(|_| Provenance::Listed)
            .or(design.assumptions.price.map(|_| Provenance::Given))
    });
    let listed = design.memo(Design::listed_price);
    let source = live(move || {
        listed.get().map_or_else(nothing, |listed| {
            div(
                "conversion",
                row![format!(
                    "List price in {}, as of {}, from {}.",
                    listed.region, listed.date, listed.source
                )],
            )
        })
    });
    let each = live_text(move || format!(" for each {}-hour", design.with(|design| design.policy().unit())));
    row![size(design), price, " ", currency, each, live_badge(provenance), source]
}

fn describe(sku: &Sku) -> String {
    match sku.cores.zip(sku.gigabytes) {
        Some((cores, gigabytes)) => format!("{} ({cores} vCPU, {gigabytes} GB)", sku.title()),
        None => sku.title(),
    }
}

fn size(design: Lens<Design>) -> AnyView {
    when(design.memo(Design::skus), move |offered| match offered[..] {
        [] => row!["Price "],
        [only] => row![view! { <b>{only.title()}</b> }, " at "],
        _ => {
            let listed = offered.iter().map(|sku| (sku.title(), describe(sku)));
            let options = [(String::new(), "not picked".to_owned())].into_iter().chain(listed).collect();
            let picked = design.map(
                |design| design.sku().map(Sku::title).unwrap_or_default(),
                |design, title| design.sku = title,
            );
            let about = (
                "Size of an instance",
                "Gives the list price, and the most instances that there can be. It is not exported.",
            );
            row!["Size ", picked.pick(about, options, String::clone), ", price "]
        }
    })
}
