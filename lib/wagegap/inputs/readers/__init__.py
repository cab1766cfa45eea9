"""Files in any supported format, as batches of cells."""
