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
