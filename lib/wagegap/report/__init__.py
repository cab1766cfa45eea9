"""Tables, figures and computed sentences."""
