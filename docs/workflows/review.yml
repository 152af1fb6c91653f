# Reports what a pull request does to your skills. Copy it and review-comment.yml to .github/workflows/, and replace
# OWNER/skillcheck@REF with a repository that holds skillcheck's source, and a tag or commit of it.
# A fork's pull request runs this job, so it has no secret and cannot write.
name: Review skills

on: pull_request

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/skillcheck@REF
        with:
          command: diff
          # Add `fail-on: capabilities` to fail when a skill or a plugin gains a tool, a hook, a script or a network host.
          # `fail-on: capabilities,version` also fails when content changes and its declared version does not.
          markdown-file: ${{ runner.temp }}/review.md
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: skillcheck-review
          path: ${{ runner.temp }}/review.md
