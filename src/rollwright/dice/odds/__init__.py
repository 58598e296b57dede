"""Exact distributions of dice notation. docs/architecture.md explains the methods."""
