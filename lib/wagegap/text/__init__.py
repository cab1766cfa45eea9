"""From texts to words and vectors."""
