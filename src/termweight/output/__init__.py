"""Results as rows: the Table, and its forms for a terminal, a notebook and a file."""
