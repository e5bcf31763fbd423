#pragma once

namespace emulator {

/// Runs a kernel on the calling thread, one block after the other. Only one may run at a time.
void run_grid(void (*kernel)(const void*), const void* task, unsigned blocks, unsigned threads);

}  // namespace emulator
