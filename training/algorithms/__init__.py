"""What learns from self-play's decisions, and the networks that it trains."""
