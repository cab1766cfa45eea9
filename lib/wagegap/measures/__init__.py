"""Gaps, leakage and match quality."""
