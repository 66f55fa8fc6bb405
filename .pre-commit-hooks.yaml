- id: kenning-check
  name: kenning check
  description: Fails on stale notes, broken rules, lost anchors and dangling relations in what is staged.
  entry: kenning check --staged
  language: python
  always_run: true
  pass_filenames: false
