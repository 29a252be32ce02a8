"""One module a gate, named after it and holding `GATE`. See `repotector.gates.gate`."""
