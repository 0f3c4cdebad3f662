//! A size that a vendor sells, such as P1v3, with its ceiling and its list price.

use crate::choice::{Choice, choice};

choice! { System { Linux = "linux" => "Linux", Windows = "windows" => "Windows" } }

#[derive(Clone, Debug, PartialEq)]
pub struct Sku {
    pub name: &'static str,
    /// `None` where the price does not depend on it.
    pub system: Option<System>,
    pub cores: Option<f64>,
    pub gigabytes: Option<f64>,
    /// The most units that it can have.
    pub most: i64,
    pub may_autoscale: bool,
    pub price: Option<ListPrice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListPrice {
    /// In US dollars, for one unit and one hour.
    pub hourly: f64,
    pub region: &'static str,
    pub date: &'static str,
    pub source: &'static str,
}

impl Sku {
    /// "P1v3 Linux". A design stores the size that was picked under this name.
    pub fn title(&self) -> String {
        match self.system {
            Some(system) => format!("{} {}", self.name, system.words()),
            None => self.name.to_owned(),
        }
    }
}
