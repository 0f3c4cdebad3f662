#!/usr/bin/env bash
# Collects the autoscale settings of a subscription, with 30 days of their metrics and history. It only reads.
# It needs the role Reader. Paste it into Cloud Shell (Bash), or into bash where az, jq and python3 are installed.
# To narrow it, set SUBSCRIPTION, RESOURCE_GROUP or REGION first. If it stops, run it again on the same day: it resumes.
# shellcheck disable=SC2016,SC2329 # The dollar signs in single quotes are jq's, and `keep` calls the functions.
(
set -uo pipefail
subscription=${SUBSCRIPTION:-$(az account show --query id --output tsv)} || exit
scope=/subscriptions/$subscription${RESOURCE_GROUP:+/resourceGroups/$RESOURCE_GROUP}
short() { printf '%s' "$*" | cksum | cut -d ' ' -f 1; }
folder=scalewright-azure-$(date -u +%F)-$(short "$scope" "${REGION:-}")
# @SHARED@

# Webhooks often hold secrets, so only their number is kept.
settings() {
  local page url="$scope/providers/Microsoft.Insights/autoscalesettings?api-version=2022-10-01"
  while [ -n "$url" ]; do
    page=$(ask az rest --method get --url "$url" --output json) || return
    jq -c --arg region "${REGION:-}" '{value: [.value[]
      | select($region == "" or (.location | ascii_downcase | gsub(" "; "")) == ($region | ascii_downcase | gsub(" "; "")))
      | del(.systemData) | (.properties.notifications[]?.webhooks[]?) = {serviceUri: "withheld"}]}' <<<"$page" || return
    url=$(jq -r '.nextLink // empty' <<<"$page")
  done
}

size() {
  ask az resource show --ids "$1" --output json | jq -c '{id, kind, sku, properties: (.properties | {reserved, premiumMessagingPartitions,
    virtualMachineProfile: {storageProfile: {osDisk: {osType: .virtualMachineProfile.storageProfile.osDisk.osType}}}})}'
}

history() {
  jq -nc --arg id "$1" '{Of: $id}'
  ask az monitor activity-log list --subscription "$subscription" --resource-id "$1" --max-events 100000 \
    --start-time "$(days_ago 30)" --end-time "$(days_ago 0)" --output json |
    jq -c 'map(select(.category.value == "Autoscale") | {eventTimestamp, correlationId, operationName, status, resourceId, properties}
      | walk(if type == "string" then gsub("https?://[^\"\\\\ ]+"; "") else . end))'
}

# Six days at a time, since Azure cuts a longer reply short without a word.
metric() {
  local id=$1 day
  shift
  jq -nc --arg id "$id" '{Of: $id}'
  for day in 30 24 18 12 6; do
    ask az monitor metrics list "$@" --interval 1m --start-time "$(days_ago "$day")" --end-time "$(days_ago $((day - 6)))" --output json |
      jq -c '.value |= map(.timeseries |= map(.data |= map(del(.[] | nulls))))' || return
  done
}

# One line of arguments for each series: the capacity, the target's usual metrics, and what the rules watch.
series='def clause($name; $sign): "\($name) \($sign) \u0027\(gsub("\u0027"; "\u0027\u0027"))\u0027";
  .properties.targetResourceUri as $target | [
    {resource: .id, name: "ObservedCapacity"},
    ({namespaces: ["NamespaceCpuUsage", "NamespaceMemoryUsage"], serverfarms: ["CpuPercentage"], virtualmachinescalesets: ["Percentage CPU"]}
      [$target | ascii_downcase | split("/")[-2]][]? | {resource: $target, name: .}),
    (.properties.profiles[].rules[]?.metricTrigger
      | if .metricResourceUri | ascii_downcase | contains("microsoft.servicebus/namespaces/") and contains("/queues/") then
          (.metricResourceUri | splits("/[Qq]ueues/")) as $namespace | select($namespace | startswith("/"))
          | {resource: $namespace, name: ({messagecount: "Messages"}[.metricName | ascii_downcase] // "ActiveMessages", "IncomingMessages"),
             filter: (.metricResourceUri[($namespace | length) + 8:] | clause("EntityName"; "eq"))}
        else {resource: .metricResourceUri, name: .metricName, namespace: .metricNamespace, extreme: {Min: "Minimum", Max: "Maximum"}[.statistic],
          filter: ([.dimensions[]? | .DimensionName as $name | if .Operator == "Equals" then [.Values[] | clause($name; "eq")] | join(" or ")
            else [.Values[] | clause($name; "ne")] | join(" and ") end] | join(" and "))}
        end)
  ] | unique_by([(.resource, .name | ascii_downcase), .extreme, .filter // ""])[]
  | ["--resource", .resource, "--metrics", .name, "--aggregation", .extreme // "Average",
     (select(.name | ascii_downcase | contains("cpu") or contains("memory") or contains("capacity") | not) | "Total"),
     (.namespace | select(. != null and . != "") | "--namespace", .), (.filter | select(. != null and . != "") | "--filter", ., "--top", "1000")]
  | join("\t")'

echo "Reading the settings of $scope${REGION:+ in $REGION}."
keep settings settings "$scope" settings || exit
count=$(jq -s '[.[].value[]] | length' "$folder/settings.json") number=0
while IFS= read -r setting; do
  id=$(jq -r .id <<<"$setting") number=$((number + 1))
  name=$(short "$id")
  echo "$number of $count: ${id##*/}"
  keep "$name-size" size "$id" size "$(jq -r .properties.targetResourceUri <<<"$setting")"
  keep "$name-history" history "$id" history "$id"
  while IFS=$'\t' read -r -a arguments; do
    keep "$name-metrics-$(short "${arguments[@]}")" metrics "$id" metric "$id" "${arguments[@]}"
  done < <(jq -r "$series" <<<"$setting")
done < <(jq -c '.value[]' "$folder/settings.json")
pack
)
