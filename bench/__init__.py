"""The benchmark. docs/speed.md has its method and the current figures."""
