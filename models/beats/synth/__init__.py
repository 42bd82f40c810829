"""A small synthesiser. It plays the network's training music and the sample songs."""
