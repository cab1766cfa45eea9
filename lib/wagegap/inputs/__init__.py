"""Reading, cleaning and accounting for résumés, vacancies and logs."""
