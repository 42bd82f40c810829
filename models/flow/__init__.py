"""Dance by flow matching (Lipman et al. 2023; the straight paths of Liu et al. 2023), over motion measured in beats.

A transformer carries noise to half-beat tokens. As in EDGE, any tokens can be given and the rest painted in; unlike
EDGE, it is trained for that, and it hears no audio: the beat is its clock, and the music reaches it as a few traits.
"""
