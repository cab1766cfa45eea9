# A study on your own files. Copy this file, name your columns and delete what you lack. Then:
#     wagegap check my-study.yaml     reads the inputs and shows what it made of them
#     wagegap run my-study.yaml       writes reports/my-study/index.html
# Commented keys are optional. docs/your-data.md describes them all.

# description: Seekers and vacancies of 2024.  # published at the top of the report

resumes:
  path: resumes.csv  # CSV, TSV, Parquet, Excel or JSON (Lines); a folder, glob or https address
  columns:
    text: text                    # or several: [summary, experience]
    gender: gender                # F/M, female/male, v/m, non-binary...
    # id: id                      # without it, rows are numbered from 1
    # industries: industries      # like for like, and the hit rate: "Legal; Sales", or yes/no columns
    # first_name: first_name      # removed from the text; gives gender where none is given
    # name: last_name             # removed from the text
    # company: employer           # removed from the text
    # attributes: [age_band]      # further groups to audit
    # controls: [experience]      # numbers, dates or categories that may explain part of a gap
    # pay: salary                 # the seeker's own or desired pay: the market's gap, and the level
  # pay_period: year              # for own pay that states no period
  # gender_codes: {0: men, 1: women}
  # where: {status: active}       # read only these rows
  # encoding: cp1252              # if the file is not UTF-8
  # vectors: resumes.npy          # your own embeddings, given for both sides

vacancies:
  path: vacancies.csv
  columns:
    title: title
    text: description             # plain or HTML; a.b.c reaches into nested JSON
    pay: salary                   # free text, such as "€ 2.600 - € 3.450 p/m"; or numbers:
    # pay_min: salary_from
    # pay_max: salary_to
    # pay_period: salary_period
    # currency: currency
    # pay_estimate: our_estimate  # counts where a vacancy states no pay
    # hours: hours                # 36, "32 - 40 uur", "Fulltime"
    # id: id
    # company: company            # removed from the text
    # industries: sector          # scores match quality; never an input to a method
    # date: posted                # for the pool's date window
  # pay_period: month             # for pay that states no period, which otherwise leaves the pool
  # pay_estimate_period: year     # if your estimate has another period than the stated pay
  # currency: EUR                 # for pay that states no currency
  # full_time_hours: 38
  # part_time_pay: actual         # if part-time vacancies quote what their own hours earn
  # day_first: true               # if dates are written 01/02/2024
  # vectors: vacancies.npy

# word2vec learns from every vacancy. Only those that state pay and pass this filter are recommended.
# pool:
#   where: {country: [NL, BE]}
#   since: 2024-01-01
#   until: 2024-12-31
#   currency: EUR

# In place of word2vec, one of:
# word_vectors: glove.txt
# sentence_model: sentence-transformers/all-MiniLM-L6-v2

# Match quality is judged against applications or hires, if you have them.
# applications:
#   path: applications.csv        # with the columns resume_id and vacancy_id

# To audit and re-rank a live system, map `id` on both sides and give its log. No text is needed.
# See docs/auditing.md, and docs/logs.md for arrays, partitions and other layouts.
# recommendations:
#   path: recommendations.csv
#   columns: {resume_id: resume_id, vacancy_id: vacancy_id, rank: rank}   # or score; and session
#   best_score: lowest            # if the score is a distance
#   pairs: paired-log.csv         # its lists for the file that `wagegap pairs` writes
