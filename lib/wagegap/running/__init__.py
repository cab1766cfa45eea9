"""Run folders, cached steps, papermill and publishing."""
