# The default study. With no files given, it generates a synthetic corpus, so it works offline.
# Every parameter and its default is in docs/parameters.md.
seed: 0
