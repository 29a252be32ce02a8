"""What a project's own checks ask of it: its tests, its tools' settings and its suppressions."""
