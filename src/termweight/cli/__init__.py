"""The `termweight` command. Each subcommand is a module here, and a thin call of the library."""
