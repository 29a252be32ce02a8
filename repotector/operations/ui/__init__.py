"""What the control room shows, one panel a function. Each answer is ready for JSON."""
