#pragma once

// NOLINTBEGIN(readability-identifier-naming)

#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include "cuda_runtime.h"

/// The first thread of a warp holds a whole fragment, and the others nothing.
namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t : std::uint8_t { mem_row_major };

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
    float values[16][16];
};

/// Also stops at what a card would not take.
template <class T>
bool holds_fragment(const T* memory, unsigned stride) {
    if (reinterpret_cast<std::uintptr_t>(memory) % 32 != 0 || stride * sizeof(T) % 16 != 0) std::abort();
    return threadIdx.x % 32 == 0;
}

template <class Use, class T, class Layout>
void load_matrix_sync(fragment<Use, 16, 16, 16, T, Layout>& to, const T* from, unsigned stride) {
    for (int i = 0, count = holds_fragment(from, stride) ? 256 : 0; i < count; ++i) {
        float& value = std::is_same_v<Layout, row_major> ? to.values[i / 16][i % 16] : to.values[i % 16][i / 16];
        value = static_cast<float>(from[i / 16 * stride + i % 16]);
    }
}

void store_matrix_sync(float* to, const auto& from, unsigned stride, layout_t /*layout*/) {
    for (int i = 0, count = holds_fragment(to, stride) ? 256 : 0; i < count; ++i)
        to[i / 16 * stride + i % 16] = from.values[i / 16][i % 16];
}

void fill_fragment(auto& to, float value) {
    for (int i = 0; i < 256; ++i) to.values[i / 16][i % 16] = value;
}

void mma_sync(auto& to, const auto& a, const auto& b, const auto& start) {
    for (int i = 0; threadIdx.x % 32 == 0 && i < 256; ++i) {
        float sum = start.values[i / 16][i % 16];
        for (int k = 0; k < 16; ++k) sum += a.values[i / 16][k] * b.values[k][i % 16];
        to.values[i / 16][i % 16] = sum;
    }
}

}  // namespace nvcuda::wmma

// NOLINTEND(readability-identifier-naming)
