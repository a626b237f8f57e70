# What the batch peer needs, for conda or micromamba.
channels: [conda-forge]
dependencies:
  - python=3.11
  - libblas=*=*openblas
  - libopenblas=*=*openmp*
  - faiss-cpu
  - safetensors
  - scipy
