name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/scalewright
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock', 'scripts/tools.sh', 'tests/validators/requirements.txt') }}
      - run: scripts/test
