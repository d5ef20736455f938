"""The one counting engine: texts in; a sorted vocabulary, its statistics and counts out."""
