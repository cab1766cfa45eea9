"""Pay as employers write it, turned into pay by the hour."""
