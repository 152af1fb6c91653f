# Annotates each pull request with the findings in your skills. Copy it to .github/workflows/, and replace
# OWNER/skillcheck@REF with a repository that holds skillcheck's source, and a tag or commit of it.
name: Check skills

on:
  pull_request:
  # Pull requests can reuse a build of skillcheck that the default branch has cached.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skillcheck@REF
        with:
          # Where you ship the skills. Without it, each skill is checked for the host that its location implies.
          target: claude-code,codex
