name: Website

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: website

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: python start.py site site --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
      - uses: actions/download-artifact@v8
        with:
          name: github-pages

      # Colab opens a notebook from a branch, and not from a website.
      - name: Put the Colab copies on the branch called colab
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar --extract --file=artifact.tar ./colab
          cd colab
          gh auth setup-git
          git init --quiet --initial-branch=colab
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          if git fetch --depth=1 origin colab; then git reset --quiet FETCH_HEAD; fi
          git add --ignore-removal .
          git diff --cached --quiet && exit 0
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --quiet --message="Make the Colab copies from $GITHUB_SHA"
          git push origin colab
