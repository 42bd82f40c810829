"""The panels beside the editing surface, one to a tab."""
