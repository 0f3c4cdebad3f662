# ---------- Below is the same in every export. ----------

stop() {
  printf '%s\n' "$*" >&2
  exit 1
}

dry_run=false delete=false shrink=false
for option; do
  case $option in
    --dry-run) dry_run=true ;;
    --delete) delete=true ;;
    --shrink) shrink=true edited="$edited MinSize MaxSize" ;;
    --set-desired) edited="$edited DesiredCapacity" ;;
    *) stop "Unknown option $option. There are --dry-run, --delete, --shrink and --set-desired." ;;
  esac
done
command -v jq >/dev/null || stop "This script reads the replies of aliyun with jq 1.6 or later. Install jq."

comparison='
# Lists in replies are wrapped and plural. In flags they are singular.
def as_parameters:
  walk(if type == "object" and length == 1 and (.[] | type) == "array" then .[] else . end)
  | with_entries(.key |= if IN("AlarmActions", "AlarmDimensions", "Dimensions", "Expressions",
      "NotificationTypes", "StepAdjustments") then .[:-1] else . end);

def pairs:
  if length == 0 then empty
  elif .[0] | contains("=") then (.[0] | index("=") as $at | {name: .[2:$at], words: [.], value: .[$at + 1:]}), (.[1:] | pairs)
  else {name: .[0][2:], words: .[:2], value: .[1]}, (.[2:] | pairs) end;
def root: .name | split(".")[0];
def parameters: reduce .[] as $flag ({}; setpath($flag.name | split(".") | map((tonumber - 1)? // .); $flag.value));

def is_decimal: IN("Threshold", "TargetValue", "MetricIntervalLowerBound", "MetricIntervalUpperBound");
def comparable:
  walk(if type == "object" then
      with_entries(select(.value | IN(null, "", [], {}) | not)
        | if .key | is_decimal then .value |= (tonumber + 0 | select(fabs < 9e18) // null | values | tostring) else . end
        | select(.value != null))
    elif type == "number" or type == "boolean" then tostring else . end)
  | with_entries(if (.value | type) == "array" and .key != "Expression" then .value |= sort else . end)
  | if .Effective then .Effective |= if endswith("* * * * * ?") then "always" else ltrimstr("TZ=+08 ") end else . end;

def defaults($sort):
  {rule: {ScalingRuleType: "SimpleScalingRule", AlarmOptions: {Period: 60}},
   alarm: {MetricType: "system", Effective: "* * * * * ?", Enable: true}}[$sort] // {};

def of_reply($sort):
  as_parameters
  | if $sort == "rule" then
      if .Alarms[0].Period then .AlarmOptions = {Period: .Alarms[0].Period} else . end
      | if .MinAdjustmentMagnitude == 0 then del(.MinAdjustmentMagnitude) else . end
      | if (.ScalingRuleType // "SimpleScalingRule") != "SimpleScalingRule" then del(.Cooldown) else . end
    elif $sort == "alarm" then
      .GroupId //= first(.Dimension[]? | select(.DimensionKey == "groupId").DimensionValue, null | values // null)
      | .Dimension = [.Dimension[]? | select(.DimensionKey | IN("userId", "user_id", "scaling_group", "groupId") | not)]
      | if (.Expression | length) == 1 then . + .Expression[0] | del(.Expression) else . end
    elif $sort == "group" then
      if (.VSwitchIds | length) == 0 then .VSwitchIds = [.VSwitchId | values] else . end
      | if .EnableDesiredCapacity == false then del(.DesiredCapacity) else . end
    else . end
  | (defaults($sort) | comparable) + comparable;

def id_key($sort): {group: "ScalingGroupId", rule: "ScalingRuleId", alarm: "AlarmTaskId",
  task: "ScheduledTaskId", notification: "NotificationArn"}[$sort];
def name_key($sort): {group: "ScalingGroupName", rule: "ScalingRuleName", alarm: "Name",
  task: "ScheduledTaskName", notification: "NotificationArn"}[$sort];
def among($ids): IN($ids | splits(" +"));
def shown: if . == null then "unset" elif type == "string" then . else tojson end;
def differences($wanted; $keys): [$keys[] as $key | "\($key) \(.[$key] | shown) -> \($wanted[$key] | shown)"] | join(", ");

# Modify cannot change these, or take those away.
def fixed: "ScalingRuleType", "MetricType";
def lasting: "Cooldown", "MinAdjustmentMagnitude", "AlarmDimension", "Dimension", "Expression", "AlarmAction",
  "ScheduledAction", "MinValue", "MaxValue", "DesiredCapacity", "RecurrenceType", "RecurrenceEndTime";
# Sent only when they change: a past launch time may be refused, and AlarmOptions needs --force.
def delicate: "LaunchTime", "AlarmOptions", "Effective";

def verdict($sort; $imported; $words; $spoken_for; $matched):
  [$words | pairs] as $flags
  | ($flags | parameters | comparable) as $wanted
  | $wanted[name_key($sort)] as $name
  | map(select(.sort == $sort and (.id | among($matched) | not))) as $open
  | ($open | map(select(.own and (.id | among($spoken_for) | not)))) as $free
  | first(($open[] | select(.own and .id == $imported)), ($free[] | select(.name == $name)),
      # A group takes one tracking rule for each metric.
      ($free[] | select($wanted.TargetValue and (.has | .ScalingRuleType == $wanted.ScalingRuleType and .MetricName == $wanted.MetricName))),
      null) as $item
  | ($item.has // {}) as $has
  | [$wanted | keys_unsorted[] | select($has[.] != $wanted[.])] as $changed
  | [(fixed | select($sort == "alarm" or . == "ScalingRuleType") | select(IN($changed[]))),
     (lasting | select($has[.] and $wanted[.] == null))] as $stuck
  | (if $item.name != $name and any($open[]; .name == $name) then "clash"
     elif $item == null then "create" elif $stuck != [] then "replace"
     elif $changed != [] then "modify" else "keep" end) as $verb
  | (if $verb == "modify" then $has else defaults($sort) | comparable end) as $before
  | {verb: $verb, name: $name, id: ($item.id // ""), ari: ($has.ScalingRuleAri // ""),
     detail: ($has | differences($wanted; if $verb == "replace" then $stuck elif $verb == "modify" then $changed else [] end)),
     switch: (if $wanted.Enable | IN(null, $before.Enable) then "" elif $wanted.Enable == "true" then "EnableAlarm" else "DisableAlarm" end),
     only_switch: ($verb == "modify" and $changed == ["Enable"]),
     words: [$flags[] | root as $root | select($root != "Enable")
       | select($verb != "modify" or ($root | IN(fixed) | not))
       | select(($root | IN(delicate) | not) or $before[$root] != $wanted[$root]) | .words[]]};

def group_verdict($words; $edited; $tasks):
  . as $has
  | ([$words | pairs] | parameters | comparable) as $design
  # Putting back a bound that a scheduled task has raised would end a campaign early.
  | [{MinSize: "MinValue", MaxSize: "MaxValue"} | to_entries[] | . as {$key, $value}
      | select($design[$key] and ($key | among($edited) | not) and ($has[$key] | tonumber) > ($design[$key] | tonumber)
        and any($tasks[]; .[$value] == $has[$key])) | $key] as $raised
  | ($design | with_entries(select(.key | (IN("MinSize", "MaxSize", "DefaultCooldown") or among($edited)) and (IN($raised[]) | not)))) as $set
  | ($has + $set) as $after
  | ($set + if $has.DesiredCapacity == null or $set.DesiredCapacity then {}
      elif "DesiredCapacity" | among($edited) then {DisableDesiredCapacity: "true"}
      # The service refuses bounds that leave the desired size outside them.
      else {DesiredCapacity: ([$after.MinSize, $has.DesiredCapacity, $after.MaxSize] | map(tonumber) | sort[1] | tostring)} end) as $wanted
  | [$wanted | keys_unsorted[] | select($has[.] != $wanted[.])] as $changed
  | {detail: differences($wanted; $changed),
     aside: ([($raised[] | "\(.) stays at \($has[.]), where a scheduled task has put it. --shrink sets it to \($design[.])."),
       (select($design.DesiredCapacity and $wanted.DesiredCapacity != $design.DesiredCapacity)
         | "The desired size is not set to \($design.DesiredCapacity), since autoscaling moves it. --set-desired sets it.")] | join("\n")),
     lost: ([0, (($has.TotalCapacity // $has.DesiredCapacity // $has.MinSize) | tonumber) - ($after.MaxSize | tonumber)] | max),
     words: [$changed[] as $key | $wanted[$key]
       | if type == "array" then to_entries[] | "--\($key).\(.key + 1)", .value else "--\($key)", . end]};

# What is in the group and not in the design, with rules last. The service makes some tasks for its own rules.
def leftovers($matched; $deletable):
  map(select(.own and (.id | among($matched) | not))
    | select(.sort == "rule" or (.name | test("^(TargetTracking|PredictiveScaling)") | not))
    | .goes = ($deletable == "all" or (.id | among($deletable))))
  | [.[] | select(.goes | not).has | .AlarmAction[]?, .ScheduledAction | values] as $needed
  | map(.goes = (.goes and (.has.ScalingRuleAri | IN($needed[]) | not)))
  | sort_by(.sort == "rule")[];
'

# query JSON FILTER [JQ OPTIONS] leaves its result in $answer.
query() {
  input=$1 filter=$2
  shift 2
  answer=$(printf '%s' "$input" | jq -cr "$@" "$comparison $filter")
}

# Its arguments as a JSON list. Each gets a mark in front, so that jq takes none for an option.
as_list() {
  for word; do
    shift
    set -- "$@" "=$word"
  done
  jq -cn '$ARGS.positional | map(.[1:])' --args "$@"
}

ess() {
  action=$1
  shift
  case " $* " in *" --AlarmOptions."*) set -- "$@" --force ;; esac
  case $action in
    ModifyScalingGroup | ModifyScalingRule) set -- --region "$region" "$@" ;;
    *) set -- --RegionId "$region" "$@" ;;
  esac
  reply=$(aliyun ess "$action" "$@" </dev/null) || stop "$reply
$action failed. Mend the cause and run this script again: it goes on from where it stopped."
}

# describe SORT ACTION LIST [FLAGS] adds the items of every page to $live.
describe() {
  sort=$1 call=$2 list=$3 page=1 count=0
  shift 3
  while :; do
    if [ "$sort" = notification ]; then ess "$call" "$@"; else ess "$call" --PageSize 50 --PageNumber "$page" "$@"; fi
    query "[$live, $reply]" '.[0] + [.[1][$list][]?[] | of_reply($sort)
      | {sort: $sort, id: .[id_key($sort)], name: (.[name_key($sort)] // ""), has: ., own: ($sort != "group")}]' \
      --arg sort "$sort" --arg list "$list"
    live=$answer
    query "$reply" '"\([.[$list][]?[]] | length) \(.TotalCount // 0)"' --arg list "$list"
    count=$((count + ${answer% *})) page=$((page + 1))
    [ "$count" -lt "${answer#* }" ] || return 0
    [ "${answer% *}" -gt 0 ] || stop "$call gave $count of ${answer#* } items."
  done
}

read_live() {
  live='[]'
  describe group DescribeScalingGroups ScalingGroups
  query "$live" 'first(.[] | select(if $id == "" then .name == $name else .id == $id end).has), null' \
    --arg id "$group_id" --arg name "$group_name"
  live_group=$(printf '%s\n' "$answer" | head -n 1) live='[]'
  if [ "$live_group" != null ]; then
    query "$live_group" .ScalingGroupId
    group_id=$answer
    describe rule DescribeScalingRules ScalingRules --ScalingGroupId "$group_id" --ShowAlarmRules true
    describe alarm DescribeAlarms AlarmList --ScalingGroupId "$group_id"
    describe notification DescribeNotificationConfigurations NotificationConfigurationModels --ScalingGroupId "$group_id"
  elif [ -n "$group_id" ]; then
    stop "There is no scaling group $group_id in $region."
  fi
  # Scheduled tasks belong to a region, and one that runs a rule does not name its group.
  describe task DescribeScheduledTasks ScheduledTasks
  query "$live" '[.[].has.ScalingRuleAri | values] as $aris
    | map(if .sort == "task" then .own = (.has | .ScalingGroupId == $id or (.ScheduledAction | IN($aris[]))) else . end)' \
    --arg id "$group_id"
  live=$answer
  query "$live" 'first(.[].has | .ScalingRuleAri, ("arn:" + (.NotificationArn | values)) | values | split(":")[4])'
  account=${ACCOUNT_ID:-$answer}
}

say() { [ "$pass" = apply ] || printf '%s\n' "$*"; }
# Lists one change. It succeeds in the pass that makes the changes.
change() {
  changes=$((changes + 1))
  say "$@"
  [ "$pass" = apply ]
}

create_group() {
  [ -z "$guessed" ] || stop "There is no such group, and the design only guesses its $guessed. Set SCALING_GROUP_ID."
  case " $* " in
    *" --VSwitchIds.1 "*) ;;
    *)
      number=0
      for vswitch in $(printf '%s' "${VSWITCH_IDS:-}" | tr , ' '); do
        number=$((number + 1))
        set -- "$@" "--VSwitchIds.$number" "$vswitch"
      done
      [ "$number" -gt 0 ] || stop "A new group needs a vSwitch, or it lands in the classic network. Set VSWITCH_IDS=vsw-...,vsw-..."
      ;;
  esac
  if change "create group $group_name"; then
    ess CreateScalingGroup "$@"
    query "$reply" .ScalingGroupId -e
    group_id=$answer
  fi
}

# shellcheck disable=SC2154 # eval sets the variables.
group() {
  if [ "$live_group" = null ]; then
    create_group "$@"
  elif $whole; then
    query "$live" '[.[] | select(.sort == "task" and .own).has | select(.TaskEnabled != "false")]'
    query "$live_group" 'group_verdict($words; $edited; $tasks) | @sh "detail=\(.detail) aside=\(.aside) lost=\(.lost); set -- \(.words)"' \
      --argjson words "$(as_list "$@")" --arg edited "$edited" --argjson tasks "$answer"
    eval "$answer"
    [ -z "$aside" ] || [ "$pass" != plan ] || say "$aside"
    if [ $# -gt 0 ] && [ "$lost" -gt 0 ]; then
      # A group that only shares its name with the design may not be the one that was meant.
      $is_named_by_id || $shrink || stop "A group named $group_name exists, and would lose $lost instances: $detail. --shrink allows that."
      detail="$detail, which removes $lost instances"
    fi
    if [ $# -gt 0 ] && change "modify group $group_id: $detail"; then
      ess ModifyScalingGroup --ScalingGroupId "$group_id" "$@"
    fi
  fi
}

name_calls() {
  case $1 in
    rule) noun=ScalingRule id_flag=--ScalingRuleId label='scaling rule' ;;
    alarm) noun=Alarm id_flag=--AlarmTaskId label='event-triggered task' ;;
    task) noun=ScheduledTask id_flag=--ScheduledTaskId label='scheduled task' ;;
    notification) noun=NotificationConfiguration id_flag=--NotificationArn label=notification ;;
  esac
}

remove() {
  if [ "$1" = notification ]; then
    ess "Delete$noun" "$id_flag" "$2" --ScalingGroupId "$group_id"
  else
    ess "Delete$noun" "$id_flag" "$2"
  fi
}

# item SORT IMPORTED_ID FLAGS brings one rule, task or notification to the design. A rule leaves its ARI in $ari.
# shellcheck disable=SC2154 # eval sets the variables.
item() {
  sort=$1 imported=$2
  shift 2
  name_calls "$sort"
  [ "$sort" != notification ] || [ -n "$account" ] || [ "$needs_account" = false ] || stop "Set ACCOUNT_ID to the id of your account."
  query "$live" 'verdict($sort; $imported; $words; $spoken_for; $matched) | @sh "verb=\(.verb) name=\(.name) id=\(.id) ari=\(.ari)
      detail=\(.detail) switch=\(.switch) only_switch=\(.only_switch); set -- \(.words)"' --arg sort "$sort" \
    --arg imported "$imported" --argjson words "$(as_list "$@")" --arg spoken_for "$imported_ids" --arg matched "$matched"
  eval "$answer"
  matched="$matched $id"
  case $verb in
    keep) return ;;
    clash) stop "Another $label in $region is already named $name. Choose a free name. To swap or reuse names, apply twice, by way of a free one." ;;
    replace) replacements=$((replacements + 1)) old_aris="$old_aris${ari:+ $ari}" ari="ari:acs:ess:$region:ACCOUNT:scalingrule/NEW-$name" ;;
    create) ari="ari:acs:ess:$region:ACCOUNT:scalingrule/NEW-$name" ;;
  esac
  if change "$verb $label $name${detail:+: $detail}"; then
    [ "$verb" != replace ] || remove "$sort" "$id"
    if [ "$verb" != modify ]; then
      case $sort in rule | alarm | notification) set -- --ScalingGroupId "$group_id" "$@" ;; esac
      ess "Create$noun" "$@"
      query "$reply" '@sh "ari=\(.ScalingRuleAri // "") id=\(.AlarmTaskId // "")"'
      eval "$answer"
      [ "$sort" != rule ] || [ -n "$ari" ] || stop "There is no ScalingRuleAri in the reply: $reply"
    elif [ "$sort" = notification ]; then
      ess "Modify$noun" --ScalingGroupId "$group_id" "$@"
    elif ! $only_switch; then
      ess "Modify$noun" "$id_flag" "$id" "$@"
    fi
    [ -z "$switch" ] || ess "$switch" --AlarmTaskId "$id"
  fi
  # The fifth part of an ARI is the account.
  [ "$sort" != rule ] || [ -n "$account" ] || account=$(printf '%s\n' "$ari" | cut -d: -f5)
}

leftover() {
  name_calls "$1"
  if [ "$4" = false ]; then
    [ "$pass" != plan ] || say "The $label $3 stays: it was not in the replies that this design was read from, or a task that stays runs it. To remove it, open fresh replies."
  elif ! $delete; then
    [ "$pass" != plan ] || say "The $label $3 is not in the design, and still in force. --delete deletes it."
  elif change "delete $label $3"; then
    remove "$1" "$2"
  fi
}

walk_through() {
  pass=$1 changes=0 replacements=0 old_aris='' matched='' known_account=$account
  design
  query "$live" '[.[] | select((.id | among($matched) | not) and any(.has | .AlarmAction[]?, .ScheduledAction | values; among($aris))).name] | join(", ")' \
    --arg matched "$matched" --arg aris "$old_aris"
  [ -z "$answer" ] || stop "A rule must be replaced, and these tasks outside the design would be left without it: $answer. Open their replies too, or delete them first."
  if $whole; then
    query "$live" 'leftovers($matched; $deletable) | @sh "leftover \(.sort) \(.id) \(.name) \(.goes)"' \
      --arg matched "$matched $borrowed_ids" --arg deletable "$deletable"
    eval "$answer"
  fi
  account=$known_account
}

[ -n "$group_id$group_name" ] || stop "The design does not name its group. Set SCALING_GROUP_ID."
is_named_by_id=true
[ -n "$group_id" ] || is_named_by_id=false
read_live
walk_through plan
if [ "$changes" = 0 ]; then
  echo "Nothing to change."
elif [ "$replacements" -gt 0 ] && ! $delete; then
  stop "Nothing was changed. The service cannot make the changes marked replace in place: --delete allows deleting and creating."
elif $dry_run; then
  echo "Dry run: nothing was changed."
else
  walk_through apply
  echo "Changes made: $changes."
  read_live
  walk_through check
  [ "$changes" = 0 ] || stop "The group still differs from the design, as listed above."
fi
