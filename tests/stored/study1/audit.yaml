resumes: {path: seekers.csv, columns: {id: id, gender: gender}}
vacancies: {path: jobs.csv, columns: {id: id, pay: salary}}
recommendations: {path: log.csv}
