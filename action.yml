name: skillcheck
description: Lint, review, pack or upload Agent Skills
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: lint, diff, pack or upload
    default: lint
  paths:
    description: Repositories, skill folders, files inside skills, or archives, one per line. Patterns are not expanded.
    default: .
  config:
    description: The config file to use, in place of the nearest skillcheck.toml
  target:
    description: "lint, diff: where the skills are shipped, separated by commas, or all"
  strict:
    description: Fail on warnings too
    default: "false"
  baseline:
    description: "lint: a file of known findings, which do not fail the step"
  sarif-file:
    description: "lint: also write the findings to this file, as SARIF"
  base:
    description: "diff: what to compare with; by default, where the pull request left its base branch"
  fail-on:
    description: "diff: capabilities (one is gained), version (it did not change with the content), or both with a comma"
  markdown-file:
    description: "diff: also write the report to this file, for a comment"
  as:
    description: "pack: claude-ai (the default), index or plugin"
  base-url:
    description: "pack: the HTTPS folder where a plugin's archive will be published"
  out:
    description: "pack: the folder for the archives, in place of dist"
  adapt:
    description: "pack, upload: make each skill work by itself in an upload"
    default: "false"
  all-or-nothing:
    description: "pack, upload: ship nothing unless every skill passes its checks"
    default: "false"
  to:
    description: "upload: anthropic (the default) or openai"
  dry-run:
    description: "upload: print the plan and write nothing"
    default: "false"
  check:
    description: "upload: write nothing, and fail if the deployed skills differ"
    default: "false"
  skill-id:
    description: "upload: the remote skill to add a version to"
  api-key:
    description: "upload: the key of the API that `to` names, from a secret"

# Inputs reach the scripts through the environment only: an expression in `run` would be read as shell code.
runs:
  using: composite
  steps:
    - name: Find or download skillcheck
      id: find
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install.sh" find
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}

    - name: Restore an earlier build
      id: cache
      if: steps.find.outputs.key
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.find.outputs.key }}
        path: ${{ steps.find.outputs.folder }}

    - name: Build skillcheck
      if: steps.find.outputs.key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install.sh" build

    # Save the cache now: a job with findings fails, and a failed job does not save its cache at the end.
    - name: Save the build
      if: steps.find.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.find.outputs.key }}
        path: ${{ steps.find.outputs.folder }}

    - name: Run skillcheck
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MARKDOWN_FILE: ${{ inputs.markdown-file }}
        INPUT_AS: ${{ inputs.as }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_ADAPT: ${{ inputs.adapt }}
        INPUT_ALL_OR_NOTHING: ${{ inputs.all-or-nothing }}
        INPUT_TO: ${{ inputs.to }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_SKILL_ID: ${{ inputs.skill-id }}
        INPUT_API_KEY: ${{ inputs.api-key }}
