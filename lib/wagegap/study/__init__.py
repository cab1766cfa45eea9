"""Parameters, the cache, run folders and saved models. Only this layer knows of folders."""
