name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        suite: [lint, test, faults, agents, install]
        # The macOS jobs have not been run yet. Once they have passed, take that out of README.md too.
        os: [ubuntu-latest, macos-latest]
        # The oldest Node that is supported, and one that npm gives better-sqlite3 13.
        node: ["20.19", "24"]
        exclude:
          - { suite: lint, os: macos-latest }
          - { suite: lint, node: "20.19" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - name: Allow the user namespace that cuts the real agents off from the network
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ matrix.suite }}
