"""Files and cells in, IPython syntax masked, edits out."""
