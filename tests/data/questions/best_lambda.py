r"""# choose lambda

Assign the best value to `best_lambda`.
"""

best_lambda = 0.1
