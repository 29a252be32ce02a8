"""How each migration tool orders its files, and what makes that order ambiguous or broken."""
