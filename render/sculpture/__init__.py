"""The mannequin, sculpted as distance fields and turned into a skinned mesh."""
