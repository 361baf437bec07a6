"""Networks in training, as torch sees them."""
