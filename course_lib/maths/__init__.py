"""Mathematics: activations, typed formulas, analysis and neuron models. Nothing here draws."""
