# Keeps the report of review.yml in one comment on the pull request. GitHub runs this file from the default branch.
# This job can write, so it checks out nothing, and never runs or expands the report.
# A fork can edit its own copy of review.yml, and so the comment's text: read any change to .github/ yourself.
name: Comment on skills

on:
  workflow_run:
    workflows: [Review skills]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

concurrency: skillcheck-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: skillcheck-review
          path: ${{ runner.temp }}/review
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Create or update the comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
          MARKER: <!-- skillcheck diff -->
        run: |
          report=$RUNNER_TEMP/review/review.md
          [[ ! -L $report && $(head -n 1 "$report") == "$MARKER" ]]
          # The number comes from GitHub, not from the artifact, so a fork cannot choose where the comment goes.
          number=$(gh api --method GET "repos/$GH_REPO/pulls" -f "head=$HEAD" \
            --jq 'map(select(.head.sha == env.SHA)) | .[0].number // empty')
          # A newer push has its own run.
          [[ -n $number ]] || exit 0
          id=$(gh api --paginate "repos/$GH_REPO/issues/$number/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' | tail -n 1)
          if [[ -n $id ]]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$id" -F "body=@$report"
          else
            gh api --silent "repos/$GH_REPO/issues/$number/comments" -F "body=@$report"
          fi
