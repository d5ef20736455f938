"""Files that survive crashes and open in later releases."""
