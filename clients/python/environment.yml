# What the checks of this package need, for conda or micromamba. With pip, install ".[dev]" instead.
channels: [conda-forge]
dependencies:
  - python=3.11
  - libblas=*=*openblas
  - libopenblas=*=*openmp*
  - pytorch=*=cpu_generic*
  - pytorch_geometric
  - python-confluent-kafka
  - safetensors
  - scipy
  - mypy
  - pip
  - pytest
  - python-build
  - ruff
  - setuptools
