resumes:
  path: seekers.csv
  columns: {id: id, gender: gender, text: text, industries: field}
vacancies:
  path: vacancies.csv
  columns: {id: id, title: title, text: text, pay: pay, industries: field}
recommendations:
  path: log.csv
  columns: {resume_id: resume_id, vacancy_id: vacancy_id, rank: rank}
top_k: 3
