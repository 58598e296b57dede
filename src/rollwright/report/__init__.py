"""Results as words, JSON, tables, charts and printable pages. Nothing here judges a roll."""
