# Real apps on real Macs. docs/verification.md says what a runner can and cannot show.
#
# No step grants a permission. macOS holds the runner's agent responsible for a job, and GitHub's images
# grant it Accessibility, Screen Recording and Automation of Finder (actions/runner-images,
# configure-tccdb-macos.sh). If that changes, the tests fail and name the program that lacks one.
name: mac

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  real-apps:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-14, macos-15, macos-latest]
    runs-on: ${{ matrix.os }}
    # GitHub announced the end of this image for November 2026 (actions/runner-images #13518).
    continue-on-error: ${{ matrix.os == 'macos-14' }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - run: make test-mac
        timeout-minutes: 20

      # The other groups need accounts, WeChat, or answers to Automation prompts, which a runner lacks.
      - name: Run the selftest
        if: ${{ !cancelled() }}
        timeout-minutes: 12
        run: >-
          .venv/bin/macwright selftest --strict --only permissions --only scripts --only desktop
          --output "$GITHUB_STEP_SUMMARY"

      # Some images have started with Setup Assistant or an alert in front, which only the whole screen shows.
      - name: Record the screen and the permissions
        if: ${{ !cancelled() }}
        run: |
          mkdir -p dist/test-mac
          screencapture -x dist/test-mac/screen.png || true
          .venv/bin/macwright doctor > dist/test-mac/doctor.txt || true

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: pictures-and-trees-${{ matrix.os }}
          path: dist/test-mac
          retention-days: 30
