"""Plays matches. Only this package and the model know what kind a game is.

batches.py plays any job in blocks, through compiled/ for a stepped game and external/ for the others.
"""
