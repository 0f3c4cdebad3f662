mkdir -p "$folder" || exit
today=$(($(date +%s) / 86400 * 86400))
days_ago() { jq -nr "$today - $1 * 86400 | todate"; }

# Makes one call. While the service throttles, it waits and tries again.
ask() {
  local pause reply
  for pause in 10 30 60 120 0; do
    if reply=$("$@" 2>"$folder.error" </dev/null); then printf '%s\n' "$reply"; return; fi
    printf '%s\n' "$reply" >>"$folder.error"
    if [ "$pause" = 0 ] || ! grep -qiE 'throttl|too ?many ?requests' "$folder.error"; then return 1; fi
    echo "  Throttled. Waiting $pause s." >&2
    sleep "$pause"
  done
}

# keep FILE PART ID COMMAND... saves what the command prints, unless an earlier run has.
# If it fails, only the code of its error is saved, and the next run tries again.
keep() {
  local file="$folder/$1" part=$2 id=$3
  shift 3
  if [ -e "$file.json" ]; then return; fi
  rm -f "$file.refused.json"
  if "$@" >"$folder.part"; then mv "$folder.part" "$file.json"; return; fi
  echo "  Its $part could not be read. $(grep -m 1 . "$folder.error")" >&2
  jq -Rs --arg id "$id" --arg part "$part" '{NotCollected: $id, Part: $part,
    Why: ([capture("(ErrorCode: |\"[Cc]ode\": ?\"|\\()(?<code>[A-Za-z0-9.]{3,})").code][0] // "an error")}' "$folder.error" >"$file.refused.json"
  return 1
}

pack() {
  rm -f "$folder.error" "$folder.part" "$folder.zip"
  python3 -m zipfile -c "$folder.zip" "$folder" && echo "Done. Download $PWD/$folder.zip, and drop it on Scalewright."
}
