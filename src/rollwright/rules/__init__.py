"""Rulebooks and what they decide: checks, picks, challenges, sheets and advancement."""
