"""The `wagegap` command: its arguments, and what each command does."""
