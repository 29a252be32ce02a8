"""The one matcher of closed options, for plans, edits and commits alike."""
