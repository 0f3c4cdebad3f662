//! ROS templates, out and in.

use serde_json::json;

use crate::common::repository::Repository;
use crate::common::*;

#[test]
fn a_template_opens_to_the_policy_that_it_was_made_of() {
    let repository = Repository::of("alicloud-guarded");
    let refused = repository.run("export . --to ros");
    assert!(
        refused.status == 2 && refused.err.contains("the effective period of “quiet”"),
        "{}",
        refused.err
    );
    repository.replace("main.tf", "effective           = \"TZ=+08 * * 1-5 * * ?\"", "enable = false");
    repository.write("stack.json", &repository.run("export . --to ros").out);
    let tasks = |policy: &str| json(&repository.run(&format!("export {policy} --to tasks")).out);
    assert_eq!(tasks("stack.json"), tasks("main.tf"));
    assert_eq!(tasks("stack.json")["DisabledAlarms"], json!(["quiet"]));
}

const IN_YAML: &str = r#"
ROSTemplateFormatVersion: '2015-09-01'
Parameters:
  Most: { Type: Number, Default: 12 }
  Stage: { Type: String, Default: prod }
  Vpc: { Type: String }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Group:
    Type: ALIYUN::ESS::ScalingGroup
    Properties:
      ScalingGroupName: !Sub shop-${Stage}
      MinSize: !If [IsProd, 2, 0]
      MaxSize: { Ref: Most }
      VSwitchIds: [!Ref Vpc]
  Grow:
    Type: ALIYUN::ESS::ScalingRule
    Properties: { ScalingGroupId: !Ref Group, AdjustmentType: QuantityChangeInCapacity, AdjustmentValue: 1 }
  Busy:
    Type: ALIYUN::ESS::AlarmTask
    Condition: IsProd
    Properties:
      ScalingGroupId: !GetAtt Group.ScalingGroupId
      MetricName: CpuUtilization
      Threshold: 70
      AlarmAction:
        - Fn::Sub: ${Grow.ScalingRuleAri}
"#;

#[test]
fn parameters_conditions_and_functions_are_worked_out() {
    let repository = Repository::empty("");
    repository.write("old/stack.yml", IN_YAML);
    let tasks = |flags: &str| json(&repository.run(&format!("export old/stack.yml --to tasks{flags}")).out);
    let (prod, dev) = (tasks(""), tasks(" --param Stage=dev"));
    assert_eq!(
        prod["ScalingGroup"],
        json!({ "ScalingGroupName": "shop-prod", "MinSize": 2, "MaxSize": 12, "DefaultCooldown": 300 })
    );
    assert_eq!(prod["Alarms"][0]["AlarmActions"], json!(["{{ari:Grow}}"]));
    assert_eq!((&dev["ScalingGroup"]["MinSize"], &dev["Alarms"]), (&json!(0), &json!([])));
    assert!(repository.run("check old/stack.yml --param Mots=3").err.contains("Did you mean Most?"));

    repository.write("new/stack.yml", &IN_YAML.replace("Default: 12", "Default: 3"));
    let changes = json(&repository.run("diff old new --format json").out)["settings"][0]["changes"].take();
    assert_eq!((&changes[0]["from"], &changes[0]["to"]), (&json!("12"), &json!("3")));
    repository.write("new/stack.yml", &IN_YAML.replace(", Default: 12", ""));
    assert!(repository.run("simulate new/stack.yml").err.contains("“Most” has no value"));
}
