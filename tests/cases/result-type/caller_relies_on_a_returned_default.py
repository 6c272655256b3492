# target: loss_terms
# truth: raises
# kind: call-boundary
# repair: manual
# %%
from collections import defaultdict

import tensorflow as tf


# %%
def loss_terms(error):
    terms = defaultdict(float)  # <-
    terms["fit"] += tf.reduce_mean(error**2)
    return terms


# %%
reports = [loss_terms(tf.constant(error)) for error in ([1.0, 2.0], [0.5, 0.0])]
result = [terms["fit"] + terms["decay"] for terms in reports]
