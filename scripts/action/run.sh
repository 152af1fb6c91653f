#!/usr/bin/env bash
# Runs skillcheck for action.yml, whose inputs arrive as INPUT_* variables. Use only bash 3.2, which macOS has.
# A value is joined to its flag by `=`, and paths follow `--`, so that neither can be mistaken for a flag.
set -euo pipefail

# Messages never quote an input, which could hold a workflow command.
fail() {
  echo "::error title=skillcheck::$1"
  exit 2
}

command=${INPUT_COMMAND-}
case $command in
  lint | pack | upload) arguments=("$command") ;;
  *) fail "The input 'command' must be lint, pack or upload." ;;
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

option lint,pack,upload config "${INPUT_CONFIG-}"
option lint target "${INPUT_TARGET-}"
switch lint strict "${INPUT_STRICT-}"
option lint baseline "${INPUT_BASELINE-}"
option pack out "${INPUT_OUT-}"
switch pack,upload adapt "${INPUT_ADAPT-}"
switch upload dry-run "${INPUT_DRY_RUN-}"
option upload skill-id "${INPUT_SKILL_ID-}"
[[ -z ${INPUT_SARIF_FILE-} ]] || only_for lint sarif-file
if [[ -n ${INPUT_API_KEY-} ]]; then
  only_for upload api-key
  export ANTHROPIC_API_KEY=$INPUT_API_KEY
fi

paths=()
while read -r path; do
  [[ -z $path ]] || paths+=("$path")
done < <(tr '\r' '\n' <<<"${INPUT_PATHS-}")
# An empty list of changed skills must not be treated as all skills.
[[ ${#paths[@]} -gt 0 ]] || fail "The input 'paths' is empty."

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

if [[ $command == lint ]]; then
  [[ -z ${INPUT_SARIF_FILE-} ]] || without_commands write_sarif
  skillcheck "${arguments[@]}" --format=github -- "${paths[@]}"
else
  without_commands skillcheck "${arguments[@]}" -- "${paths[@]}"
fi
