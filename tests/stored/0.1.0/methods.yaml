resumes:
  path: seekers.csv
  columns: {id: id, gender: gender, text: text, industries: field}
vacancies:
  path: vacancies.csv
  columns: {id: id, title: title, text: text, pay: pay, industries: field}
dimensions: 8
word2vec_epochs: 30
runs: 1
epochs: 3
beta_sweep: []
budget_sweep: []
top_k: 3
workers: 1
