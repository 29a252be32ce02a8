"""One module a command. See `repotector.cli.command` for what each declares."""
