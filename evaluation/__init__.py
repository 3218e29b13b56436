"""Runs data sets through the loop or the judge, and sums up the results as data.

`labelled`, `generation` and `judging` each serve one kind of set: `dataset` reads it, `trial` runs
one row, and `summary` sums up. The modules beside them are what the three share. The public
interface is `redraft eval` and its files.
"""
