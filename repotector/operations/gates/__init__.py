"""Running the gates, telling their verdict, and moving their floor."""
