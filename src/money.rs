//! Prices and costs. A currency only labels them: nothing is converted.

use crate::choice::{Choice, choice};
use crate::words;

pub const MONTH_HOURS: f64 = 730.0;

choice! {
    Currency {
        Usd = "USD" => "$",
        Eur = "EUR" => "€",
        Gbp = "GBP" => "£",
        Cny = "CNY" => "CN¥",
        Jpy = "JPY" => "JP¥",
        Inr = "INR" => "₹",
        Try = "TRY" => "₺",
        Krw = "KRW" => "₩",
        Brl = "BRL" => "R$",
        Aud = "AUD" => "A$",
        Cad = "CAD" => "CA$",
        Nzd = "NZD" => "NZ$",
        Sgd = "SGD" => "S$",
        Hkd = "HKD" => "HK$",
        Twd = "TWD" => "NT$",
        Chf = "CHF" => "CHF\u{a0}",
        Dkk = "DKK" => "DKK\u{a0}",
        Nok = "NOK" => "NOK\u{a0}",
        Sek = "SEK" => "SEK\u{a0}",
    }
}

impl Currency {
    /// "€12.50" or "€1,250".
    pub fn amount(self, value: f64) -> String {
        let decimals = if value.abs() < 100.0 { 2 } else { 0 };
        format!("{}{}", self.words(), words::grouped(&format!("{value:.decimals$}")))
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// What units cost. Without a price, amounts are told in unit-hours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tariff {
    /// Of one unit for one hour.
    pub price: Option<f64>,
    pub currency: Currency,
    /// "instance" or "unit".
    pub unit: &'static str,
}

impl Tariff {
    pub fn cost(self, unit_hours: f64) -> Option<f64> {
        self.price.map(|price| crate::numbers::tidy(price * unit_hours))
    }

    /// "$125" or "1,460 instance-hours".
    pub fn words(self, unit_hours: f64) -> String {
        match self.cost(unit_hours) {
            Some(cost) => self.currency.amount(cost),
            None if unit_hours.abs() >= 100.0 => {
                format!("{} {}-hours", words::number(unit_hours.round()), self.unit)
            }
            None => format!("{} {}-hours", words::number(unit_hours), self.unit),
        }
    }
}
