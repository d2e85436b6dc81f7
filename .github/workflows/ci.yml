name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y tmux nginx mkcert vim
      - run: .ci/run

  # The tests that drive agents need tmux and a POSIX shell, so these systems run less.
  others:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            tests: test/unit
          - os: windows-latest
            tests: test/unit/platforms
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npm run types
      - run: npx vitest run ${{ matrix.tests }}
        env:
          FARHAND_TEST_NO_PROGRAMS: "1"
      - run: npm start
        env:
          FARHAND_HOST: 127.0.0.1
      - run: node bin/farhand.js status --json
      - run: node bin/farhand.js uninstall
