"""Figures to sentences, charts, tables and pages."""

MARK = "wagegap"  # in the metadata of each output that may be published
