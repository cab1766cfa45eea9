# conda env create -f environment.yml && conda activate wagegap
name: wagegap
channels:
  - conda-forge
dependencies:
  - python=3.14  # the newest for which conda-forge builds gensim
  - gensim>=4.4  # pip has no build of it; all else comes from pip, whose releases are newer
  - pip
  - pip:
      - --editable .[paper]
