"""Who is at work: arrival, which changes are whose, and departure with its briefing."""
