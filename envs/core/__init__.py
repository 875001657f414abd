"""What all games share: the contract, batched state, views, history, encoders and rewards."""
