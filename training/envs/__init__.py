"""One learner against given opponents, for Gymnasium and Stable-Baselines3."""
