//! What is known of the group that exists, and what is only guessed about it. Exports leave guesses out.

use serde::{Deserialize, Serialize};

use super::{Field, Group, Rule, RuleKind, TaskAction, Tracking, formats::UNNAMED};
use crate::finding::{Id, Place};
use crate::words::quoted;

/// What the Describe replies said, by which an export tells what has been edited since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Live {
    pub group: String,
    pub name: String,
    pub minimum: i64,
    pub maximum: i64,
    pub desired: Option<i64>,
    pub vswitches: Vec<String>,
    /// The service's id of each item that was read, or a notification's ARN. Removed items stay listed.
    pub items: Vec<(Id, String)>,
    /// Its rules and tasks as they were read. Older formats did not store them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_read: Option<Box<Group>>,
}

/// The fields that stay unknown without the reply of DescribeScalingGroups.
pub const GUESSABLE: [Field; 4] = [Field::Name, Field::Minimum, Field::Maximum, Field::Cooldown];

impl Group {
    /// The sizes that change while it runs, by the Terraform provider's names.
    pub fn moving_sizes(&self) -> Vec<&'static str> {
        let predicts = self.rules.iter().any(|rule| {
            matches!(&rule.kind, RuleKind::Kept(fields) if fields.get("ScalingRuleType").is_some_and(|kind| kind == "PredictiveScalingRule"))
        });
        let mut moves = [self.desired.is_some(), predicts, predicts];
        for task in self.tasks.iter().filter(|task| task.enabled) {
            if let TaskAction::Set { minimum, maximum, desired } = task.action {
                for (moves, size) in moves.iter_mut().zip([desired, minimum, maximum]) {
                    *moves |= size.is_some();
                }
            }
        }
        ["desired_capacity", "min_size", "max_size"]
            .into_iter()
            .zip(moves)
            .filter_map(|(size, moves)| moves.then_some(size))
            .collect()
    }

    /// Those of them that an apply of its own Terraform would put back.
    pub fn endangered_sizes(&self) -> Vec<&'static str> {
        self.moving_sizes()
            .into_iter()
            .filter(|size| self.put_back_by_apply.iter().any(|own| own == size))
            .collect()
    }

    /// What stands in for a group that the input does not describe.
    pub fn guess() -> Self {
        Self { minimum: 1, guessed: GUESSABLE.map(Place::top).into(), ..Self::new(UNNAMED) }
    }

    /// A program may edit a design file and leave the list of guesses, so the value counts too.
    pub fn guesses(&self, field: Field) -> bool {
        let guess = Self::guess();
        let is_unchanged = match field {
            Field::Name => self.name == guess.name,
            Field::Minimum => self.minimum == guess.minimum,
            Field::Maximum => self.maximum == guess.maximum,
            _ => self.cooldown == guess.cooldown,
        };
        is_unchanged && self.guessed.contains(&Place::top(field))
    }

    pub fn guessed_fields(&self) -> Vec<Field> {
        GUESSABLE.into_iter().filter(|field| self.guesses(*field)).collect()
    }

    pub fn guesses_bounds(&self) -> bool {
        self.guesses(Field::Minimum) || self.guesses(Field::Maximum)
    }

    /// A reply shows a tracking rule's period only through the tasks that the service made for it.
    pub fn guesses_period(&self, rule: &Rule) -> bool {
        rule.tracking().is_some_and(|tracking| tracking.period == Tracking::default().period)
            && self.guessed.contains(&Place::item(rule.id, Field::Period))
    }

    /// Format version 1 did not mark its guesses. They show by the stand-in name, or by the finding.
    pub fn mark_old_guesses(&mut self, was_noted: bool) {
        if was_noted || (self.name == UNNAMED && !self.id.is_empty()) {
            self.guessed = Self::guess().guessed;
        }
    }

    /// Nothing, once the design names another group than the one that was read.
    pub fn live(&self) -> Option<&Live> {
        self.live.as_ref().filter(|live| live.group == self.id)
    }

    pub fn live_id(&self, item: Id) -> Option<&str> {
        self.live()?.items.iter().find(|(id, _)| *id == item).map(|(_, live)| live.as_str())
    }

    /// The sizes that the user has changed since the group was read, by the Terraform provider's names.
    pub fn edited_sizes(&self) -> Vec<&'static str> {
        let Some(live) = self.live() else { return Vec::new() };
        let sizes = [
            ("desired_capacity", live.desired != self.desired),
            ("min_size", live.minimum != self.minimum),
            ("max_size", live.maximum != self.maximum),
        ];
        sizes.into_iter().filter(|(_, is_edited)| *is_edited).map(|(size, _)| size).collect()
    }

    /// The live rules, tasks and notifications that the design no longer holds, each by its name or else its id.
    pub fn removed_items(&self) -> Vec<String> {
        let Some(live) = self.live() else { return Vec::new() };
        let name = |(id, live_id): &(Id, String)| {
            let name = live.as_read.as_ref().map(|read| read.name_of(*id)).filter(|name| !name.is_empty());
            quoted(name.unwrap_or(live_id))
        };
        live.items.iter().filter(|(id, _)| self.ids().all(|own| own != *id)).map(name).collect()
    }

    /// Whether the user has enabled or disabled the live group.
    pub fn is_switched(&self) -> bool {
        self.live().and_then(|live| live.as_read.as_ref()).is_some_and(|read| read.active != self.active)
    }

    /// They are kept with the parameters that do not bear on scaling, under either of the API's two keys.
    pub fn vswitches(&self) -> Vec<String> {
        let listed = self.kept.get("VSwitchIds").and_then(|list| list.as_array()).map(Vec::as_slice);
        let all = listed.or(self.kept.get("VSwitchId").map(std::slice::from_ref)).unwrap_or_default();
        all.iter().filter_map(|id| id.as_str()).map(str::to_owned).collect()
    }

    pub(super) fn set_vswitches(&mut self, ids: Vec<String>) {
        self.kept.retain(|key, _| key != "VSwitchId" && key != "VSwitchIds");
        if !ids.is_empty() {
            self.kept.insert("VSwitchIds".to_owned(), ids.into());
        }
    }
}
