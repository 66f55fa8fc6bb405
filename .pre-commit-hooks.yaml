- id: kenning-check
  name: kenning check
  description: Fails on stale notes, lost anchors and dangling relations.
  entry: kenning check
  language: python
  always_run: true
  pass_filenames: false
