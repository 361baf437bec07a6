"""Self-play training, and the policies that it makes. Playing a policy needs no torch."""
