"""Keywords: the words and phrases that say what a document or a group of them is about."""
