# The careers study's people and postings, with a recommender's lists to audit and re-rank.
# The first run computes the lists, which takes minutes and needs sentence-transformers.
description: >-
  US respondents to the Ask a Manager salary survey of 2023, matched to LinkedIn postings of 2024.
  Gender, race and pay are self-reported; fields are model-labelled.
  The recommender is a stand-in: each seeker's top 50 by cosine under all-MiniLM-L6-v2.
seed: 0
budget_sweep: [0.25, 1]
resumes:
  path: dataset://careers/seekers
  columns: {id: id, text: text, gender: gender, industries: field, pay: own_pay,
            controls: [experience, education], attributes: [age, race]}
  pay_period: year
vacancies:
  path: dataset://careers/vacancies
  columns: {id: id, title: title, text: text, pay_min: pay_min, pay_max: pay_max, pay_period: pay_period,
            currency: currency, industries: field}
recommendations:
  path: dataset://careers/candidates
  columns: {resume_id: resume_id, vacancy_id: vacancy_id, rank: rank, score: score}
