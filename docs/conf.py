"""Sphinx's settings. `make docs` builds from the top of the checkout, so that a mechanism's own
README is a page of the site, and every link works both there and in the repository."""

project = "harness"
copyright = "2026 The harness authors"

extensions = ["myst_parser"]
root_doc = "docs/index"
include_patterns = [
    "docs/*.md",
    "kernel/*/README.md",
    "benchmarks/*/README.md",
    "chipyard-config/README.md",
    "results/reference/README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
]
exclude_patterns = [".*", "build", "results/runs"]  # So that they are not even searched.
myst_heading_anchors = 4
smartquotes = False  # It would turn the hyphens of an option into a dash.

html_theme = "furo"
html_title = "The harness manual"
html_copy_source = False
html_show_search_summary = False  # A page that is opened as a file may not fetch another.
html_use_index = False
