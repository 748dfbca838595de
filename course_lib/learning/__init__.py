"""Learning: data, the network, training, measures and experiments. Nothing here draws."""
