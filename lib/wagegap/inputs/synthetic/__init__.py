"""A seeded corpus of invented résumés and vacancies, with bias that can be switched off."""
