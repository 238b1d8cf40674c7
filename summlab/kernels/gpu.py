"""The Triton kernels are gone. This goes when the last test stops importing it."""
