site_name: Sunwise
site_description: Reinforcement-learning environments, opponents and tournaments for calendar card games
copyright: © 2026 The Sunwise contributors. MIT licence.
use_directory_urls: false  # so that site/index.html opens without a server
exclude_docs: |
  *.py
  *.jinja
  __pycache__/

nav:
  - Home:
      - index.md
      - concepts.md
      - changelog.md  # docs/hooks.py brings it in
      - Architecture: architecture.md
  - Tutorials:
      - tutorials/train-an-opponent.md
      - tutorials/correct-a-deck.md
      - tutorials/benchmark-a-strategy.md
      - tutorials/study-the-call.md
  - Guides:
      - Environments and agents:
          - guides/environments.md
          - guides/history.md
          - guides/agents.md
          - guides/other-libraries.md
      - Training:
          - guides/training.md
          - guides/long-experiments.md
      - Make it your own:
          - guides/own-bot.md
          - guides/own-parts.md
          - guides/house-rules.md
          - guides/own-game.md
          - guides/showing-a-game.md
      - Measuring:
          - guides/tournaments.md
          - guides/benchmark.md
          - guides/language-models.md
          - guides/review.md
          - guides/call-tools.md
          - guides/risk.md
          - guides/solving.md
      - Playing:
          - guides/play.md
          - guides/records.md
          - guides/export.md
  - Games:
      - games/dovolno.md
      - games/prigorok.md
      - games/colours-of-the-year.md
      - games/seasons.md
      - games/koikoi.md
  - Findings:
      - calls.md
      - leaderboard.md
      - benchmarks.md
  - Reference:
      - reference/commands.md
      - Config keys: reference/config.md
      - reference/files.md
      - reference/glossary.md
      - Python API:  # docs/hooks.py adds a page for each module
          - Public names: reference/api.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the pages fetch nothing from other hosts
  icon:
    logo: material/white-balance-sunny
  features: [navigation.tabs, navigation.sections, navigation.footer, content.code.copy, toc.follow]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle: {icon: material/weather-night, name: Use dark colours}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle: {icon: material/weather-sunny, name: Use light colours}
extra_css: [style.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # as GitHub does

hooks: [docs/hooks.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.typing]
          options:
            extensions: [docs/hooks.py]
            allow_inspection: false  # the source is read, never imported
            docstring_section_style: spacy
            filters:  # these methods serve other modules of ours, and are not public
              - "!^_"
              - "!^(as_compared|follow|hook|imagine|last_round|next_keys|own_fields|seed_lane|snapshot|specialise)$"
              - "!^(bias|decide|likings|move_chances|reseeded)$"
              - "!^(add|collect_rollouts|finish|imitate|other_games|ready|thin|unlearned)$"
            line_length: 80
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
