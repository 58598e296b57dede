"""One grammar for dice and formulas, with rolling and exact odds. Nothing here knows a game."""
