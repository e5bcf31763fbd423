# All that the library, its tests and the Python package need, for users without root:
#   micromamba create -f environment.yml && micromamba activate chessrl && cmake --preset release
name: chessrl
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - cli11
  - fmt
  - libarchive
  - nlohmann_json
  - openssl
  - xsimd
  - xtensor>=0.27 # without the bound, the newest xsimd brings xtensor 0.23
  - zlib
  - zstd
  - benchmark
  - gmock
  - gtest
  - python>=3.10
  - numpy
  - pip
  - pybind11
  - scikit-build-core
  - tqdm
