//! The sizes that Azure sells, from `sizes.tsv`. `scripts/refresh_prices.py` brings that file's prices up to date.

use std::sync::LazyLock;

use super::{Kind, Target};
use crate::choice::Choice;
use crate::sku::{ListPrice, Sku, System};

/// Only a plan in an App Service Environment can have more instances.
const PREMIUM_CEILING: i64 = 30;

static ALL: LazyLock<Vec<(Kind, Sku)>> =
    LazyLock::new(|| include_str!("sizes.tsv").lines().skip(1).filter_map(parse).collect());

fn parse(line: &'static str) -> Option<(Kind, Sku)> {
    let cells: Vec<&str> = line.split('\t').collect();
    let [kind, name, system, cores, gigabytes, most, autoscale, hourly, region, date, source] = cells[..]
    else {
        return None;
    };
    let sku = Sku {
        name,
        system: System::parse(system).ok(),
        cores: cores.parse().ok(),
        gigabytes: gigabytes.parse().ok(),
        most: most.parse().ok()?,
        may_autoscale: autoscale == "yes",
        price: hourly.parse().ok().map(|hourly| ListPrice { hourly, region, date, source }),
    };
    Some((Kind::parse(kind).ok()?, sku))
}

fn of_kind(kind: Kind) -> impl Iterator<Item = &'static Sku> {
    ALL.iter().filter(move |(own, _)| *own == kind).map(|(_, sku)| sku)
}

/// Azure spells one size as `P1 v3`, `p1v3`, `D2s_v5` or `Standard_D2s_v5`.
fn is_same(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_start_matches("standard_").replace([' ', '_'], "");
    plain(one) == plain(other)
}

/// By its name, whatever its system.
pub fn find(kind: Kind, name: &str) -> Option<&'static Sku> {
    of_kind(kind).find(|sku| is_same(sku.name, name))
}

impl Target {
    /// The sizes that can be picked. Where the files name one, only its system can still be open.
    pub fn skus(&self) -> Vec<&'static Sku> {
        let is_offered = |sku: &&Sku| match self.kind {
            Kind::ServiceBus => true,
            _ if self.sku.is_empty() => sku.system.is_some(),
            _ => {
                is_same(sku.name, &self.sku)
                    && (self.system.is_none() || sku.system.is_none() || sku.system == self.system)
            }
        };
        of_kind(self.kind).filter(is_offered).collect()
    }

    /// The size that the files declare, or else the one that is `picked`, by its title or its name.
    pub fn sku_in_use(&self, picked: &str) -> Option<&'static Sku> {
        match self.skus()[..] {
            [only] => Some(only),
            _ => self.sku_named(picked),
        }
    }

    /// A name without a system means Linux.
    pub fn sku_named(&self, name: &str) -> Option<&'static Sku> {
        self.skus().into_iter().find(|sku| is_same(&sku.title(), name) || is_same(sku.name, name))
    }

    /// The most units that it can have. Where that is not known, its policy's `maximum` hints at the tier.
    pub fn ceiling(&self, picked: Option<&Sku>, maximum: i64) -> i64 {
        if let Some(rungs) = self.sizes().rungs() {
            return rungs[4];
        }
        match picked.or(find(self.kind, &self.sku)) {
            Some(sku) => sku.most,
            None if self.kind == Kind::AppServicePlan && maximum <= PREMIUM_CEILING => PREMIUM_CEILING,
            None => of_kind(self.kind).map(|sku| sku.most).max().unwrap_or(1000),
        }
    }

    /// Whether it is a plan of unknown size, and some tier that autoscales would refuse this `maximum`.
    pub fn may_refuse(&self, picked: Option<&Sku>, maximum: i64) -> bool {
        self.kind == Kind::AppServicePlan
            && picked.or(find(self.kind, &self.sku)).is_none()
            && of_kind(self.kind).any(|sku| sku.may_autoscale && sku.most < maximum)
    }
}

/// A starting value for what one messaging unit carries, in messages a second, with where it comes from.
pub struct Throughput {
    pub messages_a_second: f64,
    pub source: String,
}

crate::choice::choice! {
    Entity {
        Queue = "queue" => "a queue",
        Topic = "topic" => "a topic with one subscription",
        FannedOut = "fanned-out" => "a topic with five subscriptions",
    }
}

impl Entity {
    /// Microsoft sizes a unit by bytes. Its benchmark, with messages of 1 KiB, caps the count and shows what topics cost.
    pub fn throughput(self, kilobytes: f64) -> Throughput {
        const KILOBYTES_A_SECOND: f64 = 4000.0;
        let share = match self {
            Self::Queue => 1.0,
            Self::Topic => 0.5,
            Self::FannedOut => 0.2,
        };
        Throughput {
            messages_a_second: (KILOBYTES_A_SECOND / kilobytes.max(1.0) * share).round().max(1.0),
            source: "Microsoft's figure of about 4 MB a second for each unit, and its benchmark of July 2016 with \
                     batches of 1 KiB messages. It is a ceiling: sessions, filters, transactions and single sends take more."
                .to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_file_is_a_size_and_every_price_has_its_origin() {
        assert_eq!(ALL.len(), include_str!("sizes.tsv").lines().count() - 1);
        for price in ALL.iter().filter_map(|(_, sku)| sku.price.as_ref()) {
            assert!(price.hourly > 0.0 && ![price.region, price.date, price.source].contains(&""));
        }
    }

    #[test]
    fn the_files_size_wins_over_a_pick_and_an_unknown_system_gives_none() {
        let plan = |sku: &str, system| Target {
            sku: sku.to_owned(),
            system,
            ..Target::new(Kind::AppServicePlan, "plan")
        };
        let title = |target: Target, picked| target.sku_in_use(picked).map(Sku::title);
        assert_eq!(title(plan("p3 V3", Some(System::Windows)), "S1 Linux").unwrap(), "P3v3 Windows");
        assert_eq!(title(plan("P3v3", None), ""), None);
        assert_eq!(title(plan("", None), "s1").unwrap(), "S1 Linux");
        assert_eq!(plan("S2", None).ceiling(None, 40), 10);
        assert_eq!([30, 31].map(|maximum| plan("", None).ceiling(None, maximum)), [30, 100]);
        // Only Linux is listed for scale sets, and its price must not stand in for Windows.
        let windows = Target {
            sku: "Standard_D2s_v5".into(),
            system: Some(System::Windows),
            ..Target::new(Kind::ScaleSet, "web")
        };
        assert_eq!(title(windows, ""), None);
    }
}
