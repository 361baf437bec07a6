"""Kernels that skip zeros. With `backend = "torch"`, nothing here is loaded."""
