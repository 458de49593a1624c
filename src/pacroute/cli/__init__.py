"""The command line: one thin module a command. Heavy imports wait inside the commands."""
