# Attaches a zip of each skill to a release, for claude.ai, and uploads the skills to the Claude API. Copy it to
# .github/workflows/, replace OWNER/skillcheck@REF as in pull-request.yml, and add the secret ANTHROPIC_API_KEY.
name: Release skills

on:
  release:
    types: [published]

permissions: {}

# Two uploads at once could both create a new skill.
concurrency: release-skills

jobs:
  pack:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skillcheck@REF
        with:
          command: pack
          paths: skills
      - name: Attach the archives
        run: gh release upload "$GITHUB_REF_NAME" dist/* --clobber
        env:
          GH_TOKEN: ${{ github.token }}

  upload:
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skillcheck@REF
        with:
          command: upload
          paths: skills
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
