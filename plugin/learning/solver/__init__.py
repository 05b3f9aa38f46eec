"""The ranking SVM's objective, kernels and solvers."""
