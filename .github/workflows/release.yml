name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: node:20-bookworm
    timeout-minutes: 90
    permissions:
      contents: read
    env:
      ASSAY_REQUIRE_SUITE: 1
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          generate-run-shell: false
          micromamba-binary-path: /usr/local/bin/micromamba
      - name: Check that the tag names this version
        run: |
          git config --global --add safe.directory '*'
          grep -F "project(assay VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
          mkdir dist
      - name: The self-contained command
        run: |
          archive=$(scripts/build-static)
          cp "$archive" dist
      - name: The .deb
        run: |
          scripts/install-packages clang dpkg-dev file
          scripts/build
          scripts/check-package
          cpack --config build/CPackConfig.cmake -B build
          cp build/assay_*.deb dist
      - name: The wheels
        run: |
          for version in 3.10 3.11 3.12 3.13 3.14; do
            ASSAY_PYTHON_VERSION=$version ASSAY_PYTHON_TOOLS=$RUNNER_TEMP/python-$version scripts/test-python
            cp build-wheel/dist/*.whl dist
          done
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the files and their checksums to a draft of the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum assay* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "assay ${GITHUB_REF_NAME#v}" \
            --notes "CHANGELOG.md lists the changes and the upgrade steps." assay* SHA256SUMS
