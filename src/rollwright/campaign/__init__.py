"""Campaigns: commands, who may give them, the log, the file, and what each viewer may see."""
