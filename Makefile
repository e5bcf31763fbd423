# The UCI engine alone, built as OpenBench asks: make EXE=FILE [EVALFILE=MODEL] [CXX=COMPILER].
# TUNE=1 makes the search's margins options. For everything else, use ./run.

EXE ?= chessrl-uci
EVALFILE ?= models/default.safetensors
TUNE ?= 0
# Only the command line sets this, since many environments have a BUILD_TYPE of their own.
BUILD_TYPE = Release
BUILD ?= build/make-$(notdir $(lastword $(CXX)))-$(TUNE)

.PHONY: engine
engine:
	+CXX="$(CXX)" cmake -S . -B "$(BUILD)" -G "Unix Makefiles" --log-level=WARNING -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) \
	    -DCHESSRL_ENGINE_ONLY=ON -DCHESSRL_BUILD_UCI=ON -DCHESSRL_INSTALL=OFF -DCHESSRL_TUNE=$(TUNE) \
	    -DCHESSRL_ONLY_CHESS=ON -DCHESSRL_DEFAULT_MODEL="$(EVALFILE)"
	+cmake --build "$(BUILD)" --target uci_app -- --no-print-directory
	cmake -E copy "$(BUILD)/bin/chessrl-uci$(if $(filter Windows_NT,$(OS)),.exe)" "$(EXE)$(if $(filter Windows_NT,$(OS)),.exe)"
