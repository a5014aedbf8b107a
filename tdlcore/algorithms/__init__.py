"""The book's algorithms, as plain functions on arrays.

``chopping`` and ``trees`` are the two families. ``online`` is the perceptron, ``finite_class``
minimises the sample error, and ``widening`` moves planes away from a sample. The public names
are exported by ``tdlcore.learn``, which also holds the searches that only its estimators use.
"""
