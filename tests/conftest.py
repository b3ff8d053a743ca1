import os

# Before numpy loads: each worker has one core, and more threads would only fight over it.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
