"""What is worth doing next, each suggestion with its evidence."""
