name: Latest agents

# Agents change their formats often. This finds out before users do.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # Pi's newest releases need Node 22.19 or later.
          node-version: "24"
      - name: Allow the user namespace that cuts the real agents off from the network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install tmux, which drives the agents' screens
        run: sudo apt-get update && sudo apt-get install -y tmux
      - run: npm run test:agents -- --latest
