"""What a user can ask of the records: one module a kind of question."""
