"""The processes in which studies are worked on, and the queue for them."""
