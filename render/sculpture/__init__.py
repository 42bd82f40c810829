"""The mannequin, sculpted as distance fields and turned into a skinned mesh. Only `python -m studio.mannequin` runs it."""
