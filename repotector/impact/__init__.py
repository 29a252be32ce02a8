"""What a change reaches, by symbol: the definitions that differ, their users and their tests."""
