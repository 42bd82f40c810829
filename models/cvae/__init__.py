"""A conditional variational autoencoder over single poses (Sohn et al. 2015), used as in MediaMonks' "Remixing
Motion Capture Data With Conditional Variational Autoencoders": the condition is the figure's centroid, and a dance
is a walk through latent space from one key pose to the next.

Where ours departs: poses are joint rotations, not depth images; and since no clips ship, key poses are drawn from a
mixture fitted to each style's latents, with the transitions seen between beats, not from the data set.
"""
