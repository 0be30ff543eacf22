name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    timeout-minutes: 90
    permissions:
      contents: write # the history is kept on the branch nightly-history
    outputs:
      has-page: ${{ steps.page.outcome == 'success' }}
    steps:
      # Not v6 or later: they tie the credentials for the push to a path that a container job may not match.
      - uses: actions/checkout@v5
      - name: Fetch the history
        run: |
          git config --global --add safe.directory '*'
          scripts/history-branch fetch
      - name: Build, and fetch the tests and corpora
        run: |
          scripts/build
          scripts/fetch-suite
          scripts/fetch-corpora
      - name: Measure and judge
        run: scripts/nightly --implementation 'node suite/ajv/adapter.js' .cache/corpora
      - name: Keep the run, a regression too
        if: ${{ !cancelled() && hashFiles('results/dashboard/index.html') != '' }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          scripts/history-branch push
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: dashboard
          path: |
            results/dashboard
            results/*.json
      - id: page
        uses: actions/upload-pages-artifact@v5
        if: ${{ !cancelled() && vars.PUBLISH_DASHBOARD == 'true' && hashFiles('results/dashboard/index.html') != '' }}
        with:
          path: results/dashboard

  # A night with a regression is published too: that is when the page is needed.
  publish:
    needs: nightly
    if: ${{ !cancelled() && needs.nightly.outputs.has-page == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
