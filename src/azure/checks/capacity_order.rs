use super::*;

pub const CHECK: Check = Check { code: &codes::CAPACITY_ORDER, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in setting.conditions() {
        let (title, Profile { minimum, maximum, default, .. }) = (profile.title(), profile.clone());
        if minimum > maximum {
            let headline = format!("The minimum of {title}, {minimum}, is above its maximum, {maximum}.");
            let swap = profile.resizing([maximum, minimum, default.clamp(maximum, minimum)]);
            found.push(CHECK.code.at(profile.place(Field::Minimum), headline, "").fix("Swap them", swap));
        } else if !(minimum..=maximum).contains(&default) {
            let nearest = default.clamp(minimum, maximum);
            let side = if default < minimum { "below its minimum" } else { "above its maximum" };
            let headline = format!("The default of {title}, {default}, is {side}, {nearest}.");
            let finding = CHECK.code.at(profile.place(Field::Default), headline, "");
            found.push(
                finding.fix(
                    format!("Make the default {nearest}"),
                    [profile.setting(Value::DefaultSize(nearest))],
                ),
            );
        }
    }
}
