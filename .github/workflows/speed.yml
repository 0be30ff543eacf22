name: Speed

on:
  pull_request:
    paths: ["engine/**", "bench/**", "cmake/**", "CMakeLists.txt"]

permissions:
  contents: read

concurrency:
  group: speed-${{ github.ref }}
  cancel-in-progress: true

jobs:
  speed:
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # The checkout is the pull request merged into its base, so its first parent is that base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Prepare
        run: |
          git config --global --add safe.directory '*'
          scripts/install-packages valgrind
      - name: Compare times, which inform but do not decide, since a shared runner is noisy
        run: scripts/compare --against 'HEAD^1' | tee --append "$GITHUB_STEP_SUMMARY" || (($? == 1))
      - name: Compare instruction counts
        run: |
          scripts/compare --against 'HEAD^1' --instructions --filter '/(text|explain|compile)$' --exclude '^(growth|sweep)/' |
            tee --append "$GITHUB_STEP_SUMMARY"
