"""Characters: their sheets, the rules that sheets keep, and how they grow."""
