"""A stacked LSTM with a mixture density head (Bishop 1994), after chor-rnn (Crnkovic-Friis and Crnkovic-Friis 2016).

It gives a distribution for the next pose; a pose is drawn and fed back. Where ours departs: three layers of 256
units, not 1,024; principal components of joint rotations, not joint positions; six steps a beat, not a fixed frame
rate; beat phase, style, tempo and pace as inputs; and the mixture describes what a linear prediction from the last
two poses misses, which keeps drawn poses from jittering.
"""
