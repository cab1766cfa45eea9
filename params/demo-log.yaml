# A month of a synthetic job board's log, to audit and re-rank. It works offline, on the small install.
# Its bias is planted: see docs/synthetic.md, which also says how to get these tables as files.
description: An invented job board's seekers, vacancies, lists and applications for January.
seed: 0
resumes:
  path: dataset://demo-log/seekers
  columns: {id: id, text: text, gender: gender, industries: field, pay: own_pay,
            controls: [experience, education], attributes: [age]}
  pay_period: year
vacancies:
  path: dataset://demo-log/vacancies
  columns: {id: id, title: title, text: text, pay_min: pay, industries: field}
  pay_period: year
  currency: EUR
recommendations:
  path: dataset://demo-log/january    # also february and march
applications:
  path: dataset://demo-log/january-applications
