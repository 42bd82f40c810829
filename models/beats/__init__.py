"""Beat and bar tracking: spectra -> features -> a small network -> a Viterbi decoder."""
