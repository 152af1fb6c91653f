# pre-commit passes no deleted files, so each hook always runs, and `--pre-commit` asks git for them.
# `types: []` includes symlinks. `require_serial` is set because skillcheck already uses every core.
# `language: python` builds the wheel, which keeps to Cargo.lock. `language: rust` would not.
- id: skillcheck
  name: skillcheck
  description: Check the Agent Skills that a commit touches. Builds skillcheck on first use.
  entry: skillcheck lint --pre-commit
  language: python
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcheck-binary
  name: skillcheck
  description: Check the Agent Skills that a commit touches. Downloads the release's binary on first use, or else builds it.
  entry: scripts/install/hook.sh lint --pre-commit
  language: script
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcheck-system
  name: skillcheck
  description: Check the Agent Skills that a commit touches, with the skillcheck on PATH.
  entry: skillcheck lint --pre-commit
  language: system
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcheck-fix
  name: skillcheck --fix
  description: Apply safe fixes to the Agent Skills that a commit touches, and check them. Builds skillcheck on first use.
  entry: skillcheck lint --pre-commit --fix
  language: python
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
