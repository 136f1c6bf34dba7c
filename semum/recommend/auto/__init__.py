"""The default recommender: a blend of signals, learned from the store's own history."""
