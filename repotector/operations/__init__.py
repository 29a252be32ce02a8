"""What a user can ask, named as the commands are. Each composes the packages below, and reports."""
