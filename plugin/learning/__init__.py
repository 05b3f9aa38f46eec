"""The ranking SVM, its solvers and kernels, and model files."""
