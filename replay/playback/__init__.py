"""Playing one scenario on one device: the order of its steps, and the events that tell of them."""
