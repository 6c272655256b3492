# The command uses all cores itself, so one call gets all the files.
- id: tf-hybrid-nb-check
  name: tf-hybrid-nb check
  description: Report the TensorFlow functions that can become graphs, and what blocks the others.
  entry: tf-hybrid-nb check
  language: python
  types_or: [jupyter, python]
  files: \.(ipynb|py)$
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: tf-hybrid-nb-fix
  name: tf-hybrid-nb fix
  description: Apply the safe rewrites that turn repeated TensorFlow steps into graphs.
  entry: tf-hybrid-nb fix
  language: python
  types_or: [jupyter, python]
  files: \.(ipynb|py)$
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
