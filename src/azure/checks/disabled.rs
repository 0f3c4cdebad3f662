use super::*;

pub const CHECK: Check<Setting> = Check { code: &codes::DISABLED, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    if setting.is_on() || setting.manual.is_some() {
        return;
    }
    let detail = match setting.enabled {
        None => "The file leaves out “enabled”, which Azure reads as false.",
        Some(_) => "The setting deploys, and the size never changes.",
    };
    let finding = CHECK.code.at(Place::top("enabled"), "Autoscale is off.", detail);
    found.push(finding.fix("Enable it", |it: &mut Setting| it.enabled = Some(true)));
}
