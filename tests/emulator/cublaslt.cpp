// A stand-in for cuBLASLt. It computes D = op(A) op(B) on column-major matrices, as their layouts describe them.

#include "cublasLt.h"

#include <array>
#include <cstring>

#include "cuda_bf16.h"
#include "emulator.hpp"

// NOLINTBEGIN(readability-identifier-naming)

using emulator::require;

struct CublasContext {};
struct CublasPreference {
    std::uint64_t most_scratch = 0;
};
struct CublasOperation {
    std::array<std::int32_t, 2> transforms{};
};
struct CublasLayout {
    cudaDataType type;
    std::uint64_t rows;
    std::uint64_t columns;
    std::uint64_t stride;
};

namespace {

constexpr cublasStatus_t cublas_done = CUBLAS_STATUS_SUCCESS;

/// A matrix after its transform.
template <class T>
struct Transformed {
    Transformed(const void* memory, const CublasLayout& layout, std::int32_t transform)
        : values(static_cast<T*>(const_cast<void*>(memory))),
          rows(layout.rows),
          columns(layout.columns),
          across(layout.stride) {
        require(layout.type == (sizeof(T) == 2 ? CUDA_R_16BF : CUDA_R_32F), "bfloat16 operands give float32");
        require(layout.stride >= rows && layout.stride * sizeof(T) % 16 == 0,
                "columns are multiples of 16 bytes apart");
        emulator::require_on_card(memory, columns * across * sizeof(T), 256);
        if (transform == CUBLAS_OP_N) return;
        std::swap(rows, columns);
        std::swap(down, across);
    }

    [[nodiscard]] T& at(std::size_t row, std::size_t column) const { return values[row * down + column * across]; }

    T* values;
    std::size_t rows;
    std::size_t columns;
    std::size_t down = 1;
    std::size_t across;
};

}  // namespace

std::size_t cublasLtGetVersion() { return 130000; }
const char* cublasLtGetStatusName(cublasStatus_t /*status*/) { return "an emulated error"; }
cublasStatus_t cublasLtCreate(cublasLtHandle_t* made) { return *made = new CublasContext, cublas_done; }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return delete handle, cublas_done; }
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* made, cudaDataType type, std::uint64_t rows,
                                          std::uint64_t columns, std::int64_t stride) {
    return *made = new CublasLayout{type, rows, columns, static_cast<std::uint64_t>(stride)}, cublas_done;
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) { return delete layout, cublas_done; }
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* made, cublasComputeType_t /*sums*/, cudaDataType scale) {
    require(scale == CUDA_R_32F, "alpha and beta are floats");
    return *made = new CublasOperation, cublas_done;
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) { return delete operation, cublas_done; }
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* made) {
    return *made = new CublasPreference, cublas_done;
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
    return delete preference, cublas_done;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name,
                                              const void* value, std::size_t bytes) {
    require(bytes == sizeof(std::int32_t), "a transform has 32 bits");
    std::memcpy(&operation->transforms.at(name), value, bytes);
    return cublas_done;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t name, const void* value,
                                                    std::size_t bytes) {
    const bool is_size = name == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES;
    require(bytes == (is_size ? 8 : 4), "a size has 64 bits, and a mask 32");
    if (is_size) std::memcpy(&preference->most_scratch, value, bytes);
    return cublas_done;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t /*operation*/,
                                              cublasLtMatrixLayout_t /*a*/, cublasLtMatrixLayout_t /*b*/,
                                              cublasLtMatrixLayout_t /*c*/, cublasLtMatrixLayout_t /*d*/,
                                              cublasLtMatmulPreference_t preference, int /*room*/,
                                              cublasLtMatmulHeuristicResult_t* results, int* count) {
    if (!emulator::machine.libraries_have_algorithms) return CUBLAS_STATUS_NOT_SUPPORTED;
    const std::size_t bytes = std::min<std::size_t>(preference->most_scratch, 1000);
    *results = {{bytes}, bytes, cublas_done};
    return *count = 1, cublas_done;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t operation, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* algorithm, void* scratch, std::size_t scratch_bytes,
                              cudaStream_t stream) {
    require(*static_cast<const float*>(alpha) == 1 && *static_cast<const float*>(beta) == 0 && c == d &&
                c_layout == d_layout,
            "it is a plain product");
    require(scratch_bytes >= algorithm->scratch_bytes, "the algorithm gets the memory that it asked for");
    emulator::require_on_card(scratch, scratch_bytes, 256);
    const Transformed<__nv_bfloat16> left(a, *a_layout, operation->transforms[0]);
    const Transformed<__nv_bfloat16> right(b, *b_layout, operation->transforms[1]);
    const Transformed<float> result(d, *d_layout, CUBLAS_OP_N);
    require(left.columns == right.rows && result.rows == left.rows && result.columns == right.columns,
            "the matrices' sizes fit each other");
    const auto work = [=] {
        std::memset(scratch, 0xFF, scratch_bytes);
        for (std::size_t i = 0; i < result.rows * result.columns; ++i) {
            const std::size_t row = i % result.rows;
            const std::size_t column = i / result.rows;
            float sum = 0;
            for (std::size_t k = 0; k < left.columns; ++k)
                sum += static_cast<float>(left.at(row, k)) * static_cast<float>(right.at(k, column));
            result.at(row, column) = sum;
        }
    };
    return emulator::start_library_work(stream, &emulator::Counts::products, work) ? cublas_done
                                                                                   : CUBLAS_STATUS_EXECUTION_FAILED;
}

emulator::Functions emulator::cublaslt_functions() {
    return {EMULATED(cublasLtGetVersion),
            EMULATED(cublasLtGetStatusName),
            EMULATED(cublasLtCreate),
            EMULATED(cublasLtDestroy),
            EMULATED(cublasLtMatrixLayoutCreate),
            EMULATED(cublasLtMatrixLayoutDestroy),
            EMULATED(cublasLtMatmulDescCreate),
            EMULATED(cublasLtMatmulDescDestroy),
            EMULATED(cublasLtMatmulDescSetAttribute),
            EMULATED(cublasLtMatmulPreferenceCreate),
            EMULATED(cublasLtMatmulPreferenceDestroy),
            EMULATED(cublasLtMatmulPreferenceSetAttribute),
            EMULATED(cublasLtMatmulAlgoGetHeuristic),
            EMULATED(cublasLtMatmul)};
}

// NOLINTEND(readability-identifier-naming)
