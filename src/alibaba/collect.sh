#!/usr/bin/env bash
# Collects the scaling groups of a region, with 30 days of their metrics and activities. It only reads.
# It needs the policies AliyunESSReadOnlyAccess and AliyunCloudMonitorReadOnlyAccess. Set REGION, and RESOURCE_GROUP
# if you want only one. Then paste it into Cloud Shell, or into bash where aliyun, jq and python3 are installed.
# If it stops, run it again on the same day: it resumes. CloudMonitor charges for calls past a million a month.
# shellcheck disable=SC2016,SC2329 # The dollar signs in single quotes are jq's, and `keep` calls the functions.
(
set -uo pipefail
region=${REGION:?Set it first, as in REGION=cn-hangzhou}
folder=scalewright-alibaba-$(date -u +%F)-$region${RESOURCE_GROUP:+-$RESOURCE_GROUP}
# @SHARED@

pages() {
  local page number=1
  while page=$(ask aliyun ess "$@" --RegionId "$region" --PageSize 50 --PageNumber "$number"); do
    jq -c . <<<"$page" || return
    if jq -e "$number * (.PageSize // 50) >= (.TotalCount // 0)" <<<"$page" >/dev/null; then return 0; fi
    number=$((number + 1))
  done
  return 1
}

policy() {
  pages DescribeScalingRules --ScalingGroupId "$1" --ShowAlarmRules true && pages DescribeAlarms --ScalingGroupId "$1" &&
    ask aliyun ess DescribeNotificationConfigurations --RegionId "$region" --ScalingGroupId "$1"
}

# A configuration can hold secrets in its user data, so only its instance types are kept.
size() {
  pages DescribeScalingConfigurations --ScalingGroupId "$1" |
    jq -c '{ScalingConfigurations: [.ScalingConfigurations.ScalingConfiguration[] | {ScalingGroupId, LifecycleState, InstanceType, InstanceTypes}]}'
}

history() {
  jq -nc --arg id "$1" '{Of: $id}'
  pages DescribeScalingActivities --ScalingGroupId "$1"
}

# A reply does not name its metric, so a label comes first. The last argument holds one list of dimensions on each line.
metric() {
  local dimensions page token
  jq -nc --arg id "$1" '{Of: $id}'
  printf '%s\n' "$2"
  while IFS= read -r dimensions; do
    token=
    while :; do
      page=$(ask aliyun cms DescribeMetricList --region "$region" --Namespace "$3" --MetricName "$4" --Dimensions "$dimensions" --Period 60 \
        --StartTime "$(days_ago 30)" --EndTime "$(days_ago 0)" --Length 1440 ${token:+--NextToken "$token"}) || return
      if ! jq -ce 'select(.Success != false)' <<<"$page"; then printf '%s\n' "$page" >"$folder.error"; return 1; fi
      token=$(jq -r '.NextToken // empty' <<<"$page")
      [ -n "$token" ] || break
    done
  done < <(jq -c '.[]' <<<"$5")
}

# One line for each series: the size, the CPU, and what the tasks watch. The activities name the instances that are gone.
# CloudMonitor has its own names and units for a task's metrics, and takes 50 instances in a call.
series='@COUNTERPARTS@ as $counterparts
  | ([.. | strings | select(startswith("i-"))] | unique) as $instances
  | [{MetricName: "TotalInstanceCount"}, "acs_ess_dashboard", "TotalInstanceCount", [[{instanceId: $group}]]],
    ([{name: "CpuUtilization", dimensions: []}, (.[].AlarmList.Alarm[]? | {name: (.MetricName // empty, .Expressions.Expression[]?.MetricName),
       application: (if .MetricType == "custom" then [.GroupId // empty, (.Dimensions.Dimension[]? | select(.DimensionKey == "groupId").DimensionValue), 0][0] else null end),
       dimensions: [.Dimensions.Dimension[]? | select(.DimensionKey | IN("user_id", "userId", "scaling_group", "groupId") | not) | {key: .DimensionKey, value: .DimensionValue}]})]
    | unique_by([.name, .dimensions])[] | [.dimensions[] | "\(.key)=\(.value)"] as $pairs | (.dimensions | from_entries) as $more
    | {MetricName: .name, Filter: ($pairs | join("; "))} as $heading
    | if .application then [$heading, "acs_customMetric_\($account)", .name, [[{groupId: "\(.application)", dimension: ($pairs | sort | join("&"))}]]]
      else $counterparts[.name] // empty | [$heading + {Factor: .[1]}, "acs_ecs_dashboard", .[0],
        [range(0; $instances | length; 50) as $first | [$instances[$first:$first + 50][] | {instanceId: .} + $more]]] end)
  | map(if type == "string" then . else tojson end) | join("\t")'

echo "Reading the scaling groups of $region."
account=$(ask aliyun sts GetCallerIdentity | jq -r .AccountId)
keep groups groups "$region" pages DescribeScalingGroups ${RESOURCE_GROUP:+--ResourceGroupId "$RESOURCE_GROUP"} || exit
keep tasks "scheduled tasks" "$region" pages DescribeScheduledTasks || exit
count=$(jq -s '[.[].ScalingGroups.ScalingGroup[]] | length' "$folder/groups.json") number=0
for group in $(jq -r '.ScalingGroups.ScalingGroup[].ScalingGroupId' "$folder/groups.json"); do
  number=$((number + 1))
  echo "$number of $count: $group"
  keep "$group-size" size "$group" size "$group"
  keep "$group-policy" policy "$group" policy "$group" || continue
  keep "$group-instances" metrics "$group" pages DescribeScalingInstances --ScalingGroupId "$group" || continue
  keep "$group-history" metrics "$group" history "$group" || continue
  while IFS=$'\t' read -r -a arguments; do
    keep "$group-metrics-$(cksum <<<"${arguments[0]}" | cut -d ' ' -f 1)" metrics "$group" metric "$group" "${arguments[@]}"
  done < <(jq -rs --arg group "$group" --arg account "$account" "$series" "$folder/$group"-{policy,instances,history}.json)
done
pack
)
