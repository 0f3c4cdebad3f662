//! A made-up estate: the replies that a collector would leave, and a template that one setting has drifted from.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::azure::formats::arm;
use crate::azure::{Profile, Setting};
use crate::design::examples::Example;
use crate::design::{Design, Policy};
use crate::time::{self, Minute, WEEK};
use crate::workload::Shape;

const SCOPE: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/made-up/providers";

struct Made {
    name: &'static str,
    like: Example,
    sku: &'static str,
    /// The traffic at its peak, in units.
    peak: f64,
    change: fn(&mut Setting),
}

const ALL: [Made; 7] = [
    Made {
        name: "checkout-api",
        like: Example::AppService,
        sku: "P2v3",
        peak: 6.4,
        change: |own| own.profiles[0].maximum = 6,
    },
    Made {
        name: "orders-prod",
        like: Example::Recommended,
        sku: "Premium",
        peak: 4.2,
        change: |own| own.profiles[0].rules[3].threshold = 11.0,
    },
    Made {
        name: "search-api",
        like: Example::AppService,
        sku: "P1v3",
        peak: 4.0,
        change: |own| raise_minimum(&mut own.profiles[0]),
    },
    Made {
        name: "reports",
        like: Example::AppService,
        sku: "S2",
        peak: 1.7,
        change: |own| own.enabled = Some(false),
    },
    Made { name: "catalog-api", like: Example::AppService, sku: "P1v3", peak: 4.5, change: |_| {} },
    Made {
        name: "render-farm",
        like: Example::ScaleSet,
        sku: "Standard_D4s_v5",
        peak: 12.0,
        change: |own| own.profiles[0].maximum = 30,
    },
    Made { name: "payments-api", like: Example::AppService, sku: "P3v3", peak: 0.0, change: |_| {} },
];

fn raise_minimum(profile: &mut Profile) {
    (profile.minimum, profile.default) = (4, 4);
}

/// Each file's name and text. The metrics are of the two weeks before the present one.
pub fn files(now: Minute) -> Result<Vec<(String, String)>, String> {
    let mut files = Vec::new();
    for made in ALL {
        let mut setting =
            made.like.design(now).policy().azure().cloned().ok_or("An example is not for Azure.")?;
        (setting.name, setting.location) = (made.name.to_owned(), "westeurope".to_owned());
        setting.target.id = format!("{SCOPE}/{}/{}", setting.target.resource_type(), made.name);
        let template =
            arm::template(&setting, arm::Extras::default()).map_err(|cause| cause.to_string())?.text;
        if made.name == "search-api" {
            files.push(("search-api.json".to_owned(), template));
        }
        (made.change)(&mut setting);
        let id = format!("{SCOPE}/Microsoft.Insights/autoscalesettings/{}", made.name);
        let mut resource: Value =
            serde_json::from_str(&arm::bare_resource(&setting).map_err(|cause| cause.to_string())?.text)
                .unwrap_or_default();
        resource["id"] = json!(id);
        let target = json!({ "id": setting.target.id, "sku": { "name": made.sku, "capacity": 2 }, "properties": { "reserved": true } });
        files.push((format!("{}-setting.json", made.name), json!([resource, target]).to_string()));
        let metrics = if made.peak > 0.0 {
            metrics(setting, &id, made.peak, now)?
        } else {
            json!({ "NotCollected": id, "Part": "metrics", "Why": "AuthorizationFailed" }).to_string()
        };
        files.push((format!("{}-metrics.json", made.name), metrics));
    }
    Ok(files)
}

fn metrics(setting: Setting, id: &str, peak: f64, now: Minute) -> Result<String, String> {
    let target = setting.target.id.clone();
    let mut design = Design::new("", Policy::Azure(setting), now);
    let load = &mut design.load;
    (load.shape, load.base, load.peak) = (Shape::BusinessWeek, peak / 8.0, peak);
    (load.start, load.minutes) = (time::digits_of(time::week_start(now) - 2 * WEEK), 2 * WEEK);
    let outcome = design.run()?;
    let reply = |resource: &str, metric: &str, values: &mut dyn Iterator<Item = f64>| {
        let mut points = String::new();
        for (t, value) in values.enumerate() {
            write!(points, r#"{{"timeStamp":"{}","average":{value:.2}}},"#, time::rfc3339(outcome.time(t)))
                .ok();
        }
        let head = format!(
            r#""id":"{resource}/providers/Microsoft.Insights/metrics/{metric}","name":{{"value":"{metric}"}}"#
        );
        format!(
            r#"{{"interval":"PT1M","value":[{{{head},"timeseries":[{{"data":[{}]}}]}}]}}"#,
            points.trim_end_matches(',')
        )
    };
    let mut replies =
        vec![reply(id, "ObservedCapacity", &mut outcome.trace.sizes.iter().map(|size| f64::from(*size)))];
    for (track, values) in outcome.workload.tracks.iter().zip(&outcome.trace.values) {
        replies.push(reply(&target, &track.key.metric, &mut values.iter().copied()));
    }
    Ok(replies.join("\n"))
}
