"""Questions about a rulebook: solving for an input, comparing, pacing and lint."""
