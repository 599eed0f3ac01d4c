name: Gates

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  GAME: ireland
  BOT: src/dicecourt_bot_pack/tourist.py

jobs:
  gates:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - name: Install
        run: pip install -r requirements.txt
      - name: No weaker and no slower than the base branch
        if: github.event_name == 'pull_request'
        run: |
          git fetch origin "$GITHUB_BASE_REF"
          git cat-file -e "FETCH_HEAD:$BOT" || { echo "::warning::$BOT is new, so it is not compared"; exit 0; }
          dicecourt compare "$GAME" "new=$BOT" "old=git:FETCH_HEAD:$BOT" --no-worse --max-slowdown 25 --format github
      - name: Tests and benchmarks
        run: pytest --benchmark-json speed.json
      - uses: actions/upload-artifact@v7
        with:
          name: speed
          path: speed.json
