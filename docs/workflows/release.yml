# Releases the skills to every channel. Copy it to .github/workflows/, replace OWNER/skillcheck@REF as in
# pull-request.yml, and delete the jobs that you do not need.
name: Release skills

on:
  push:
    tags: ['v*']

permissions: {}

# Two uploads at once could both create a new skill.
concurrency: release-skills

jobs:
  # Attaches a zip of each skill, for claude.ai, and one zip of them all, as a Claude plugin. If a skill has the
  # repository's name, give the plugin another with `pack.plugin.name` in skillcheck.toml.
  archives:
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
          all-or-nothing: true
      - uses: OWNER/skillcheck@REF
        with:
          command: pack
          as: plugin
          paths: skills
          base-url: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
          all-or-nothing: true
      # An immutable release takes no file once it is published. This command attaches them to a draft first.
      - name: Publish a release with the archives
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  # Publishes a site for `npx skills add`. It replaces the repository's whole Pages site. In the repository's settings,
  # let Pages deploy from Actions, and let the environment github-pages take tags.
  index:
    needs: archives
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      contents: read
      pages: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skillcheck@REF
        with:
          command: pack
          as: index
          paths: skills
          out: site
          all-or-nothing: true
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          # Or it leaves out .well-known.
          include-hidden-files: true
      - uses: actions/deploy-pages@v5

  # Needs the secrets ANTHROPIC_API_KEY and OPENAI_API_KEY.
  upload:
    needs: archives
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
          all-or-nothing: true
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: OWNER/skillcheck@REF
        with:
          command: upload
          to: openai
          paths: skills
          all-or-nothing: true
          api-key: ${{ secrets.OPENAI_API_KEY }}
