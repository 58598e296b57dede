"""The exact odds of checks, opposed rolls and challenges. They call the same judge as play."""
