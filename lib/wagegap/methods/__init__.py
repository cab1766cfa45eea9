"""Ways to rank vacancies for a résumé."""
