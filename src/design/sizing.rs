//! The size of the scaled resource, and what it costs.

use super::{Design, Policy};
use crate::finding::Context;
use crate::money::{Currency, Tariff};
use crate::sim::Usage;
use crate::sku::{ListPrice, Sku};
use crate::time::Minute;
use crate::words;

impl Design {
    /// The sizes that can be picked.
    pub fn skus(&self) -> Vec<&'static Sku> {
        self.policy.azure().map_or(Vec::new(), |setting| setting.target.skus())
    }

    pub fn sku(&self) -> Option<&'static Sku> {
        self.policy.azure()?.target.sku_in_use(&self.sku)
    }

    /// The list price, unless one is typed. It is in US dollars, so it does not serve another currency.
    pub fn listed_price(&self) -> Option<&'static ListPrice> {
        let is_wanted = self.assumptions.price.is_none() && self.assumptions.currency == Currency::Usd;
        self.sku()?.price.as_ref().filter(|_| is_wanted)
    }

    pub fn tariff(&self) -> Tariff {
        let price = self.assumptions.price.or(self.listed_price().map(|listed| listed.hourly));
        Tariff { price, currency: self.assumptions.currency, unit: self.policy.unit() }
    }

    pub fn usage(&self) -> Usage {
        match &self.policy {
            Policy::Azure(setting) => setting.usage(self.sku(), self.tariff()),
            Policy::Alibaba(group) => group.usage(self.tariff()),
        }
    }

    pub fn context(&self, now: Minute) -> Context {
        let (metric_lag, resize_delay) = (self.assumptions.lag() as i64, self.assumptions.delay() as i64);
        Context { now, metric_lag, resize_delay, tariff: self.tariff(), sku: self.sku() }
    }

    /// In bytes.
    pub fn unit_memory(&self) -> Option<f64> {
        Some(self.sku()?.gigabytes? * 1_073_741_824.0)
    }

    /// Holds a size that was typed to the ladder, if the resource has one.
    pub fn require_size(&self, size: f64) -> Result<(), String> {
        match self.policy.sizes().rungs() {
            Some(rungs) if rungs.iter().all(|rung| *rung as f64 != size) => {
                Err(format!("This namespace can have {} units.", words::either(rungs)))
            }
            _ => Ok(()),
        }
    }
}
