- id: kenning-check
  name: kenning check
  description: Fails on stale notes, broken rules, lost anchors and dangling relations in what is staged.
  entry: kenning check --staged
  language: python
  always_run: true
  pass_filenames: false
- id: kenning-review
  name: kenning review
  description: Says what the staged change has broken or forgotten, and fails only on an error that it caused.
  entry: kenning review --staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
