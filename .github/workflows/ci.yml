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
      - uses: mamba-org/setup-micromamba@v3 # for scripts/python-tools
        with:
          init-shell: none
          generate-run-shell: false
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run

  arm64:
    runs-on: ubuntu-24.04-arm
    container: node:20-bookworm
    timeout-minutes: 60
    env:
      ASSAY_REQUIRE_SUITE: 1
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - run: npm ci
      - run: scripts/test

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      ASSAY_REQUIRE_SUITE: 1
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the libraries, as docs/install.md says, and what the tests need
        run: |
          brew install cmake pkgconf simdjson nlohmann-json icu4c uriparser fmt boost re2 pcre2 cli11 libfyaml \
            tomlplusplus zstd nettle googletest
      - name: Build
        run: |
          cmake -B build -DASSAY_BENCH=OFF -DICU_ROOT="$(brew --prefix icu4c)"
          cmake --build build --parallel 3 --target assay-cli assay-c test-conformance test-library test-format
      - name: Test
        run: |
          scripts/fetch-suite
          for name in conformance library format; do "build/tests/test-$name" --gtest_brief=1; done
          scripts/check-command "$RUNNER_TEMP/files" "$PWD/build/bin/assay"
