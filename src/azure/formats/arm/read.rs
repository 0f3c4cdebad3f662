//! Reads one setting into the model.

use super::declared::Neighbours;
use super::functions::symbolic as name_text;
use crate::azure::conditions::resumption_name;
use crate::azure::target::type_in;
use crate::azure::{
    Dates, Dimension, Field, Kind, Predictive, Profile, Recurrence, Role, Rule, Schedule, Setting, Target,
    Webhook, catalogue,
};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::message::{Expected, Gap};
use crate::sim::Sizes;
use crate::sku::System;
use crate::source::json::{self, Fields, Node, Notes, Origins};
use crate::time::{self, Days, TimeOfDay, Weekly, duration};

const ENVELOPE_KEYS: &str = "id name type apiVersion location tags properties systemData dependsOn condition copy \
    comments metadata scope resourceGroup resourceGroupName etag kind identity sku plan managedBy resources subscriptionId";
const PROPERTY_KEYS: &str = "profiles enabled name targetResourceUri targetResourceLocation notifications \
    predictiveAutoscalePolicy namePropertiesName autoscaleSettingResourceName propertiesName";
const TRIGGER_KEYS: &str = "metricName metricNamespace metricResourceUri metricResourceLocation timeGrain statistic \
    timeWindow timeAggregation operator threshold dimensions dividePerInstance";

/// `node` is the resource, an object that holds `profiles` directly, a list of profiles, or one profile.
pub fn setting(node: &Node, neighbours: &Neighbours) -> (Setting, Origins) {
    let notes = Notes::default();
    let mut setting = Setting { name: "autoscale".to_owned(), enabled: Some(true), ..Setting::default() };
    let profiles = match node.get("capacity") {
        Some(_) => std::slice::from_ref(node),
        None if node.is_list() => &node.items()[..node.items().len().min(crate::limits::ITEMS)],
        None => envelope(&Fields::new(node, Place::default(), &notes), node, &mut setting, &notes),
    };
    setting.profiles = (1..).zip(profiles).map(|(id, node)| profile(id, node, &notes)).collect();
    complete_target(&mut setting, neighbours);
    setting.unresolved = notes.unresolved.into_inner();
    assign_roles(&mut setting);
    (setting, notes.origins.into_inner())
}

/// Reads all that surrounds the profiles, and returns those.
fn envelope<'a>(outer: &Fields<'a>, node: &Node, setting: &mut Setting, notes: &Notes) -> &'a [Node] {
    let flat = outer.get("properties").is_none();
    let fields = if flat { outer.clone() } else { outer.object("properties", Field::Profiles) };
    if flat {
        outer.allow_only(&format!("{ENVELOPE_KEYS} {PROPERTY_KEYS}"));
    } else {
        outer.allow_only(ENVELOPE_KEYS);
        fields.allow_only(PROPERTY_KEYS);
    }
    fields.require(&[("profiles", Field::Profiles)]);
    let named = name(outer, "name", Field::Name).or_else(|| name(&fields, "name", Field::Name));
    setting.name = named
        .or_else(|| name(outer, "autoscaleSettingResourceName", Field::Name))
        .unwrap_or_else(|| setting.name.clone());
    setting.location = name(outer, "location", Field::Location)
        .filter(|location| location != crate::azure::symbolic::LOCATION)
        .unwrap_or_default();
    let is_of_setting =
        |id: &&str| id.starts_with("/subscriptions/") && id.to_lowercase().contains("/autoscalesettings/");
    setting.live_id =
        outer.get("id").and_then(Node::str).filter(is_of_setting).unwrap_or_default().to_owned();
    setting.tags = pairs(outer.get("tags"), "tags", notes);
    // `{"profiles": [...]}` alone is a fragment of a setting, not a setting that was left off.
    if node.entries().len() > 1 || !flat {
        setting.enabled = fields.boolean("enabled", Field::Enabled);
        setting.target.omitted =
            name(&fields, "targetResourceUri", Field::Target).is_none_or(|id| id.is_empty());
    }
    setting.target.id = name(&fields, "targetResourceUri", Field::Target).unwrap_or_default();
    setting.target.location =
        name(&fields, "targetResourceLocation", Field::TargetLocation).unwrap_or_default();
    let predictive = fields.object("predictiveAutoscalePolicy", Field::Predictive);
    predictive.allow_only("scaleMode scaleLookAheadTime");
    setting.predictive = predictive.is_present().then(|| Predictive {
        mode: predictive.choice("scaleMode", Field::Predictive).unwrap_or_default(),
        look_ahead: seconds(&predictive, "scaleLookAheadTime", Field::LookAhead),
    });
    for notification in
        known(fields.get("notifications"), "notifications", notes).map_or(&[][..], Node::items)
    {
        read_notification(notification, setting, notes);
    }
    fields.list("profiles", Field::Profiles)
}

fn read_notification(node: &Node, setting: &mut Setting, notes: &Notes) {
    let Some(node) = known(Some(node), "notifications", notes) else { return };
    let fields = Fields::new(node, Place::default(), notes);
    fields.allow_only("operation email webhooks");
    let email = fields.object("email", Field::Emails);
    email.allow_only("sendToSubscriptionAdministrator sendToSubscriptionCoAdministrators customEmails");
    let flag =
        |key| known(email.get(key), key, notes).and_then(|_| email.boolean(key, Field::Administrators));
    setting.email_administrator |= flag("sendToSubscriptionAdministrator") == Some(true);
    setting.email_co_administrators |= flag("sendToSubscriptionCoAdministrators") == Some(true);
    if known(email.get("customEmails"), "customEmails", notes).is_some() {
        setting.emails.extend(email.list("customEmails", Field::Emails).iter().filter_map(name_text));
    }
    if known(fields.get("webhooks"), "webhooks", notes).is_some() {
        setting.webhooks.extend(fields.list("webhooks", Field::Webhooks).iter().map(|node| {
            let webhook = Fields::new(node, Place::default(), notes);
            webhook.allow_only("serviceUri properties");
            let uri = name(&webhook, "serviceUri", Field::Webhooks).unwrap_or_default();
            Webhook { uri, properties: pairs(webhook.get("properties"), "properties", notes) }
        }));
    }
}

/// A value that behaviour does not depend on. If it is unknown, that is noted and it is left out.
fn known<'a>(node: Option<&'a Node>, key: &str, notes: &Notes) -> Option<&'a Node> {
    if matches!(*node?.kind, json::Kind::Unknown { .. }) {
        notes.missing_part(Gap::UnknownPart(key.to_owned()));
        return None;
    }
    node
}

fn pairs(node: Option<&Node>, key: &str, notes: &Notes) -> Vec<(String, String)> {
    let entries =
        known(node, key, notes).map_or(&[][..], Node::entries).iter().filter(|entry| entry.key != "$type");
    entries.filter_map(|entry| Some((entry.key.clone(), name_text(&entry.value)?))).collect()
}

fn name(fields: &Fields, key: &str, field: Field) -> Option<String> {
    fields.optional(key, field, Expected::Text, name_text)
}

fn seconds(fields: &Fields, key: &str, field: Field) -> Option<i64> {
    // PowerShell writes a time span as an object.
    let read =
        |node: &Node| node.get("TotalSeconds").map_or_else(|| duration::parse(node.str()?), Node::integer);
    fields.optional(key, field, Expected::Duration, read)
}

fn profile(id: Id, node: &Node, notes: &Notes) -> Profile {
    let fields = Fields::new(node, Place::whole((id, 0)), notes);
    fields.allow_only("name capacity rules fixedDate recurrence");
    fields.require(&[("name", Field::Name), ("capacity", Field::Minimum)]);
    let capacity = fields.object("capacity", Field::Minimum);
    capacity.allow_only("minimum maximum default");
    let keys = [("minimum", Field::Minimum), ("maximum", Field::Maximum), ("default", Field::Default)];
    capacity.require(&keys);
    let sizes = keys.map(|(key, field)| capacity.integer(key, field).unwrap_or(1));
    let rules = (1..)
        .zip(fields.list("rules", Field::Rules))
        .map(|(part, node)| rule(&Fields::new(node, Place::whole((id, part)), notes), part));
    Profile {
        rules: rules.collect(),
        schedule: schedule(&fields),
        ..Profile::new(id, &name(&fields, "name", Field::Name).unwrap_or_default(), sizes)
    }
}

fn schedule(profile: &Fields) -> Schedule {
    let (recurrence, dates) =
        (profile.object("recurrence", Field::Schedule), profile.object("fixedDate", Field::Schedule));
    let zone = |fields: &Fields| fields.text("timeZone", Field::Zone).unwrap_or_else(|| "UTC".to_owned());
    if dates.is_present() {
        if recurrence.is_present() {
            profile.invalid("recurrence", Field::Schedule, Expected::AbsentBeside("fixedDate".to_owned()));
        }
        dates.allow_only("timeZone start end");
        dates.require(&[("start", Field::Start), ("end", Field::End)]);
        let time = |key, field| {
            dates.optional(key, field, Expected::TimeLike("2027-11-26T00:00:00".to_owned()), |node| {
                time::parse_iso(node.str()?)
            })
        };
        let (start, written_offset) = time("start", Field::Start).unwrap_or_default();
        return Schedule::Dates(Dates {
            zone: zone(&dates),
            start,
            end: time("end", Field::End).unwrap_or_default().0,
            written_offset,
        });
    }
    if !recurrence.is_present() {
        return Schedule::None;
    }
    recurrence.allow_only("frequency schedule");
    recurrence.require(&[("frequency", Field::Schedule), ("schedule", Field::Schedule)]);
    recurrence.optional("frequency", Field::Schedule, Expected::one_of(&["Week"]), |node| {
        node.str().filter(|frequency| frequency.eq_ignore_ascii_case("week"))
    });
    let fields = recurrence.object("schedule", Field::Schedule);
    fields.allow_only("timeZone days hours minutes");
    fields.require(&[
        ("timeZone", Field::Zone),
        ("days", Field::Days),
        ("hours", Field::Start),
        ("minutes", Field::Start),
    ]);
    // Azure's own samples number the days as .NET does, from Sunday.
    let day = |node: &Node| {
        node.integer()
            .filter(|day| (0..7).contains(day))
            .map(|day| day - 1)
            .or_else(|| Days::parse_day(node.str()?))
    };
    let days = fields.optional("days", Field::Days, Expected::Weekdays, |node| {
        node.items().iter().map(day).collect::<Option<Days>>().filter(|_| node.is_list())
    });
    let numbers = |key, limit: i64| {
        let read = |node: &Node| {
            node.items()
                .iter()
                .map(|item| item.integer().filter(|number| (0..limit).contains(number)))
                .collect::<Option<Vec<_>>>()
        };
        fields
            .optional(key, Field::Start, Expected::NumberUpTo(limit - 1), |node| {
                read(node).filter(|list| !list.is_empty())
            })
            .unwrap_or(vec![0])
    };
    let (hours, minutes) = (numbers("hours", 24), numbers("minutes", 60));
    let window = Weekly::starting(days.unwrap_or_default(), TimeOfDay::new(hours[0], minutes[0]));
    Schedule::Weekly(Recurrence {
        zone: zone(&fields),
        window,
        listed: (hours.len() * minutes.len() > 1).then_some((hours, minutes)),
    })
}

fn rule(fields: &Fields, id: Id) -> Rule {
    fields.allow_only("metricTrigger scaleAction index");
    fields.require(&[("metricTrigger", Field::Metric), ("scaleAction", Field::Action)]);
    let (trigger, action) =
        (fields.object("metricTrigger", Field::Metric), fields.object("scaleAction", Field::Action));
    trigger.allow_only(TRIGGER_KEYS);
    trigger.require(&[
        ("metricName", Field::Metric),
        ("metricResourceUri", Field::Resource),
        ("timeGrain", Field::Grain),
        ("statistic", Field::Statistic),
        ("timeWindow", Field::Window),
        ("timeAggregation", Field::Aggregation),
        ("operator", Field::Operator),
        ("threshold", Field::Threshold),
    ]);
    action.allow_only("direction type value cooldown");
    action.require(&[
        ("direction", Field::Direction),
        ("type", Field::Action),
        ("cooldown", Field::Cooldown),
    ]);
    let dimension = |node: &Node| {
        let operator = crate::choice::Choice::parse(node.get("Operator")?.str()?).ok()?;
        let values = node
            .get("Values")
            .filter(|values| values.is_list())?
            .items()
            .iter()
            .map(name_text)
            .collect::<Option<_>>()?;
        Some(Dimension { name: name_text(node.get("DimensionName")?)?, operator, values })
    };
    let dimensions = |node: &Node| {
        node.items().iter().map(dimension).collect::<Option<Vec<_>>>().filter(|_| node.is_list())
    };
    Rule {
        id,
        metric: trigger.text("metricName", Field::Metric).unwrap_or_default(),
        namespace: name(&trigger, "metricNamespace", Field::Namespace).unwrap_or_default(),
        resource: name(&trigger, "metricResourceUri", Field::Resource).unwrap_or_default(),
        resource_location: name(&trigger, "metricResourceLocation", Field::ResourceLocation)
            .unwrap_or_default(),
        grain: seconds(&trigger, "timeGrain", Field::Grain).unwrap_or(60),
        statistic: trigger.choice("statistic", Field::Statistic).unwrap_or_default(),
        window: seconds(&trigger, "timeWindow", Field::Window).unwrap_or(600),
        aggregation: trigger.choice("timeAggregation", Field::Aggregation).unwrap_or_default(),
        operator: trigger.choice("operator", Field::Operator).unwrap_or_default(),
        threshold: trigger.number("threshold", Field::Threshold).unwrap_or(0.0),
        dimensions: trigger
            .optional(
                "dimensions",
                Field::Dimensions,
                Expected::list_with_keys(&["DimensionName", "Operator", "Values"]),
                dimensions,
            )
            .unwrap_or_default(),
        divided: trigger.boolean("dividePerInstance", Field::Divided).unwrap_or(false),
        direction: action.choice("direction", Field::Direction).unwrap_or_default(),
        action: action.choice("type", Field::Action).unwrap_or_default(),
        value: action.integer("value", Field::Value).unwrap_or(1),
        cooldown: seconds(&action, "cooldown", Field::Cooldown).unwrap_or(300),
    }
}

/// Works out what is scaled from the id, the rules and the rest of the template.
fn complete_target(setting: &mut Setting, neighbours: &Neighbours) {
    let sizes: Vec<i64> = setting
        .profiles
        .iter()
        .flat_map(|profile| [profile.minimum, profile.maximum, profile.default])
        .collect();
    let partitions = [1, 2, 4]
        .into_iter()
        .find(|first| sizes.iter().all(|size| Sizes::Ladder { first: *first }.allows(*size)));
    let rules = || setting.profiles.iter().flat_map(|profile| &profile.rules);
    let mut target = Target { kind: Kind::of_id(&setting.target.id), ..setting.target.clone() };
    let plain = |id: &str| id.to_lowercase().replace("//", "/").trim_end_matches('/').to_owned();
    if target.id.is_empty() {
        let scalable =
            rules().find(|rule| catalogue::find(Kind::of_id(&rule.resource), &rule.metric).is_some());
        let only_ladder_sizes = partitions.is_some() && rules().next().is_none();
        let assumed = Target::new(
            if only_ladder_sizes { Kind::ServiceBus } else { Kind::ScaleSet },
            crate::azure::target::STAND_IN,
        )
        .id;
        target.id = scalable.or(rules().next()).map_or(assumed, |rule| rule.resource.clone());
        (target.kind, target.assumed) = (Kind::of_id(&target.id), true);
    }
    if type_in(&target.id).is_empty() {
        let own = || rules().filter(|rule| plain(&rule.resource) == plain(&target.id));
        let by_namespace = own().map(|rule| Kind::of_type(&rule.namespace)).find(|kind| *kind != Kind::Other);
        target.kind = by_namespace
            .or_else(|| own().find_map(|rule| catalogue::owner(&rule.metric)))
            .unwrap_or(Kind::Other);
        target.assumed |= by_namespace.is_none() && target.kind != Kind::Other;
    }
    let declared = neighbours.find(&target.resource_type(), target.name());
    let queue = neighbours.find(&format!("{}/queues", target.resource_type()), target.name());
    let queue = queue.and_then(|queue| Some(name_text(queue.get("name")?)?.rsplit_once('/')?.1.to_owned()));
    let number = |path: &[&str]| declared?.path(path)?.integer();
    let sku_paths: [&[&str]; 4] = [&["sku", "name"], &["sku", "tier"], &["sku"], &["properties", "sku"]];
    target.sku =
        sku_paths.iter().find_map(|path| Some(declared?.path(path)?.str()?.to_owned())).unwrap_or_default();
    target.system = declared.and_then(|declared| system_of(declared, target.kind));
    target.keeps_size = declared.is_some_and(|declared| declared.get("keepsSize").is_some());
    let inferred = partitions.filter(|_| target.kind == Kind::ServiceBus && declared.is_none());
    target.partitions = number(&["properties", "premiumMessagingPartitions"])
        .filter(|partitions| *partitions > 0)
        .or(inferred)
        .unwrap_or(1);
    (target.declared, target.capacity, target.queue) =
        (declared.is_some(), number(&["sku", "capacity"]), queue.unwrap_or_default());
    for rule in setting.profiles.iter_mut().flat_map(|profile| &mut profile.rules) {
        if plain(&rule.resource) == plain(&target.id) {
            rule.resource.clear();
        }
    }
    setting.target = target;
}

/// Recognises companions and resumptions by their names.
fn assign_roles(setting: &mut Setting) {
    let before = setting.profiles.clone();
    let companion_names = |profile: &Profile| {
        let name = json::parse(&profile.name, 0).ok().filter(|_| profile.recurrence().is_some())?;
        Some((name.get("name")?.str()?.to_owned(), name.get("for")?.str()?.to_owned()))
    };
    let conditions: Vec<&Profile> = before
        .iter()
        .filter(|condition| condition.recurrence().is_some() && companion_names(condition).is_none())
        .collect();
    let claimed: Vec<String> = before.iter().filter_map(companion_names).map(|(_, ended)| ended).collect();
    for profile in setting.profiles.iter_mut().filter(|profile| profile.recurrence().is_some()) {
        if let Some((default, ended)) = companion_names(profile) {
            let by_name = conditions.iter().find(|condition| condition.name == ended);
            let days = |profile: &Profile| profile.recurrence().map(|recurrence| recurrence.window.days);
            let alike: Vec<_> = conditions
                .iter()
                .filter(|condition| !claimed.contains(&condition.name) && days(condition) == days(profile))
                .collect();
            let ends = by_name
                .or(alike.first().copied().filter(|_| alike.len() == 1))
                .map_or(0, |condition| condition.id);
            (profile.name, profile.role) =
                (default, Role::Companion { ends, stray_name: by_name.is_none().then_some(ended) });
        } else if profile.name.contains(" (after ") {
            let mut pairs = conditions.iter().flat_map(|of| conditions.iter().map(move |after| (of, after)));
            if let Some((of, after)) =
                pairs.find(|(of, after)| resumption_name(&of.name, &after.name) == profile.name)
            {
                (profile.name, profile.role) =
                    (of.name.clone(), Role::Resumption { of: of.id, after: after.id });
            }
        }
    }
    setting.infer_ends();
}

/// What says which operating system a target has, among its `properties`.
pub const TARGET_PROPERTIES: [&str; 3] = ["premiumMessagingPartitions", "sku", "reserved"];

fn system_of(declared: &Node, kind: Kind) -> Option<System> {
    if let Some(stated) = declared.get("system") {
        return System::parse(stated.str()?).ok();
    }
    match (kind, declared.path(&["properties", "reserved"])) {
        // A plan is for Windows unless it is reserved.
        (Kind::AppServicePlan, None) => Some(System::Windows),
        (Kind::AppServicePlan, Some(reserved)) => {
            reserved.boolean().map(|is_linux| if is_linux { System::Linux } else { System::Windows })
        }
        _ => None,
    }
}
