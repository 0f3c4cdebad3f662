use super::*;
use crate::azure::Scaling;

pub const CHECK: Check = Check { code: &codes::DISABLED, yields_to: &[], run };

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    if setting.is_on() || setting.manual.is_some() {
        return;
    }
    let detail = match setting.enabled {
        None => "The file leaves out “enabled”, which Azure reads as false.",
        Some(_) => "The setting deploys, and the size never changes.",
    };
    let finding = CHECK.code.at(Place::top(Field::Enabled), "Autoscale is off.", detail);
    let enable = Edit::Set(TOP, Value::Scaling(Scaling::Automatic));
    found.push(finding.fix_if(tier_cannot_autoscale::is_enough(setting, context), "Enable it", [enable]));
}
