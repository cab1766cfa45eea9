"""Find and close the gender pay gap in job recommendations."""
