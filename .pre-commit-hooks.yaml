# The command uses all cores itself, so one call gets all the files.
# pre-commit hands `additional_dependencies` to pip, and a hook has no use for the JupyterLab panel.
- id: tf-hybrid-nb-check
  name: tf-hybrid-nb check
  description: Report the TensorFlow functions that can become graphs, and what blocks the others.
  entry: tf-hybrid-nb check
  language: python
  additional_dependencies: [--config-settings=panel=no]
  types_or: [jupyter, python]
  files: \.(ipynb|py)$
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: tf-hybrid-nb-fix
  name: tf-hybrid-nb fix
  description: Apply the safe rewrites that turn repeated TensorFlow steps into graphs.
  entry: tf-hybrid-nb fix
  language: python
  additional_dependencies: [--config-settings=panel=no]
  types_or: [jupyter, python]
  files: \.(ipynb|py)$
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
