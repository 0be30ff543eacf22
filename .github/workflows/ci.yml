name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian 12 with Node 20: the compilers, linters and libraries that the project is checked against.
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Let git use a checkout that the runner's user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run
