"""The re-ranker: it re-orders the near ties in any recommender's lists."""
