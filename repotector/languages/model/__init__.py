"""The symbol model: what every language says about its definitions and references, as data."""
