#!/usr/bin/env bash
# Runs skillcheck for action.yml, whose inputs arrive as INPUT_* variables. Use only bash 3.2, which macOS has.
# A value is joined to its flag by `=`, and paths follow `--`, so that neither can be mistaken for a flag.
# shellcheck disable=SC2329 # Functions are called through without_commands.
set -euo pipefail

# Messages never quote an input, which could hold a workflow command.
fail() {
  echo "::error title=skillcheck::$1"
  exit 2
}

command=${INPUT_COMMAND-}
case $command in
  lint | diff | pack | upload) arguments=("$command") ;;
  *) fail "The input 'command' must be lint, diff, pack or upload." ;;
esac

# only_for COMMANDS NAME: an input that the command would ignore is a mistake in the workflow.
only_for() {
  [[ ,$1, == *,"$command",* ]] || fail "The input '$2' does not apply to $command."
}

# option COMMANDS NAME VALUE
option() {
  [[ -n $3 ]] || return 0
  only_for "$1" "$2"
  [[ $3 != *[$'\r\n']* ]] || fail "The input '$2' must be one line."
  arguments+=("--$2=$3")
}

# switch COMMANDS NAME VALUE
switch() {
  case $3 in
    '' | false | False | FALSE) ;;
    true | True | TRUE) only_for "$1" "$2" && arguments+=("--$2") ;;
    *) fail "The input '$2' must be true or false." ;;
  esac
}

option lint,diff,pack,upload config "${INPUT_CONFIG-}"
option lint,diff target "${INPUT_TARGET-}"
switch lint,diff,pack,upload strict "${INPUT_STRICT-}"
option lint baseline "${INPUT_BASELINE-}"
option diff fail-on "${INPUT_FAIL_ON-}"
option pack as "${INPUT_AS-}"
option pack base-url "${INPUT_BASE_URL-}"
option pack out "${INPUT_OUT-}"
switch pack,upload adapt "${INPUT_ADAPT-}"
switch pack,upload all-or-nothing "${INPUT_ALL_OR_NOTHING-}"
option upload to "${INPUT_TO-}"
switch upload dry-run "${INPUT_DRY_RUN-}"
switch upload check "${INPUT_CHECK-}"
option upload skill-id "${INPUT_SKILL_ID-}"
[[ -z ${INPUT_SARIF_FILE-} ]] || only_for lint sarif-file
[[ -z ${INPUT_BASE-} ]] || only_for diff base
[[ -z ${INPUT_MARKDOWN_FILE-} ]] || only_for diff markdown-file
if [[ -n ${INPUT_API_KEY-} ]]; then
  only_for upload api-key
  if [[ ${INPUT_TO-} == openai ]]; then
    export OPENAI_API_KEY=$INPUT_API_KEY
  else
    export ANTHROPIC_API_KEY=$INPUT_API_KEY
  fi
fi

paths=()
while read -r path; do
  [[ -z $path ]] || paths+=("$path")
done < <(tr '\r' '\n' <<<"${INPUT_PATHS-}")
# An empty list of changed skills must not be treated as all skills.
[[ ${#paths[@]} -gt 0 ]] || fail "The input 'paths' is empty."

if [[ $command == diff ]]; then
  base=${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF...}}
  [[ -n $base ]] || fail "The input 'base' is needed outside a pull request."
  [[ ${#paths[@]} == 1 ]] || fail "The input 'paths' must be one path for diff."
  paths=("$base" "${paths[0]}")
fi

summary=${GITHUB_STEP_SUMMARY:-/dev/null}
output=$(mktemp)
trap 'rm -f "$output"' EXIT

# The text output quotes skills, so tell the runner to ignore any workflow command in it.
without_commands() {
  local token status=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  "$@" 2>&1 || status=$?
  printf '\n::%s::\n' "$token"
  return "$status"
}

write_sarif() {
  mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")" || return 2
  : >"$INPUT_SARIF_FILE" || return 2
  # Do not fail on findings here, because the annotations are printed by the next run.
  skillcheck "${arguments[@]}" --format=sarif -- "${paths[@]}" >"$INPUT_SARIF_FILE" || [[ $? == 1 ]] || return 2
}

# Runs skillcheck with these further flags, and keeps what it prints in $output.
run() {
  skillcheck "${arguments[@]}" "$@" -- "${paths[@]}" 2>&1 | tee "$output"
}

# An indented block keeps a skill's text as text, whatever it holds. GitHub drops a summary of over 1 MiB.
summarize_output() {
  printf '### skillcheck %s\n\n' "$command"
  awk '{ size += length($0) + 5 }
    size <= 200000 { print "    " $0 }
    END { if (size > 200000) print "\nThe rest is in the log." }' "$output"
}

write_markdown() {
  local file=${INPUT_MARKDOWN_FILE:-$output}
  mkdir -p -- "$(dirname -- "$file")" || return 2
  : >"$file" || return 2
  skillcheck "${arguments[@]}" --format=markdown -- "${paths[@]}" >"$file" || [[ $? == 1 ]] || return 2
  cat <"$file" >>"$summary"
}

status=0
case $command in
  lint)
    [[ -z ${INPUT_SARIF_FILE-} ]] || without_commands write_sarif
    # GitHub keeps only ten errors and ten warnings as annotations, so the summary lists the findings too.
    run --format=concise >/dev/null || true
    summarize_output >>"$summary"
    skillcheck "${arguments[@]}" --format=github -- "${paths[@]}"
    ;;
  diff)
    without_commands run || status=$?
    if [[ $status -gt 1 ]]; then summarize_output >>"$summary"; else without_commands write_markdown; fi
    ;;
  *)
    without_commands run || status=$?
    summarize_output >>"$summary"
    ;;
esac
exit "$status"
