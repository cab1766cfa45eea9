"""Re-ranking a board's own lists to narrow the pay gap. Start at `estimator.Reranker`."""
