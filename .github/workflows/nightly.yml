name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: write # the history is kept on the branch nightly-history

concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - name: Check out the history
        run: |
          git config --global --add safe.directory '*'
          git worktree add --detach --no-checkout results/history
          existing=$(git ls-remote origin refs/heads/nightly-history)
          if [[ -n $existing ]]; then
            git fetch --depth 1 origin nightly-history:nightly-history
            git -C results/history checkout --force nightly-history
          else
            git -C results/history switch --orphan nightly-history
          fi
      - name: Build, and fetch the tests and corpora
        run: |
          scripts/build
          scripts/fetch-suite
          scripts/fetch-corpora
      - name: Measure and judge
        run: scripts/nightly .cache/corpora
      - name: Keep the run, a regression too
        if: ${{ !cancelled() && hashFiles('results/dashboard/index.html') != '' }}
        working-directory: results/history
        run: |
          git add -- '*.json'
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Add the run of $(date -u +%F)"
          git push origin nightly-history
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: dashboard
          path: |
            results/dashboard
            results/*.json
