"""Range edits that remove blockers and leave every other byte alone."""
