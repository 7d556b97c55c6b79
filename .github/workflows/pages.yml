# Publishes the lab on GitHub Pages, with the lessons and surfaces in course/ if there are any. See docs/site.md.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false # a deployment is never cut off half way

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v7
        with:
          node-version: "24"
      - name: Install Descent Lab
        run: python -m pip install .
      - name: Build the site
        # A file that an editor named .toml.txt counts, so that the build says what is wrong with it.
        run: |
          if [ -d course ] && [ -n "$(find course -type f \( -iname '*.toml' -o -iname '*.toml.txt' \))" ]; then
            descent-lab site "$RUNNER_TEMP/site" --course course
          else
            descent-lab site "$RUNNER_TEMP/site"
          fi
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write # proves to Pages which branch the site came from
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
