// Matrix products by cuBLASLt.

#include "cuda/libraries.hpp"

#if defined(CHESSRL_HAS_CUBLASLT)

#include <cublasLt.h>

#include <chessrl/core/error.hpp>

#include "cuda/shared_object.hpp"

namespace chessrl::cuda {
namespace {

template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct CublasApi {
    void check(cublasStatus_t status, const char* call) const {
        if (status != CUBLAS_STATUS_SUCCESS)
            fail("{} failed: {}; the device cuda:own does without cuBLASLt", call, error_name(status));
    }

    template <class Handle, class... More>
    Shared<Handle> make(const char* call, cublasStatus_t (*create)(Handle*, More...), cublasStatus_t (*destroy)(Handle),
                        std::type_identity_t<More>... more) const {
        Handle handle = nullptr;
        check(create(&handle, more...), call);
        return {handle, destroy};
    }

    SharedObject object;
    CHESSRL_IMPORT(version, cublasLtGetVersion);
    CHESSRL_IMPORT(error_name, cublasLtGetStatusName);
    CHESSRL_IMPORT(create_handle, cublasLtCreate);
    CHESSRL_IMPORT(destroy_handle, cublasLtDestroy);
    CHESSRL_IMPORT(create_layout, cublasLtMatrixLayoutCreate);
    CHESSRL_IMPORT(destroy_layout, cublasLtMatrixLayoutDestroy);
    CHESSRL_IMPORT(create_operation, cublasLtMatmulDescCreate);
    CHESSRL_IMPORT(destroy_operation, cublasLtMatmulDescDestroy);
    CHESSRL_IMPORT(set_operation, cublasLtMatmulDescSetAttribute);
    CHESSRL_IMPORT(create_preference, cublasLtMatmulPreferenceCreate);
    CHESSRL_IMPORT(destroy_preference, cublasLtMatmulPreferenceDestroy);
    CHESSRL_IMPORT(set_preference, cublasLtMatmulPreferenceSetAttribute);
    CHESSRL_IMPORT(heuristic, cublasLtMatmulAlgoGetHeuristic);
    CHESSRL_IMPORT(multiply, cublasLtMatmul);
};

/// cuBLASLt's matrices are column-major, so it sees each of ours transposed. It is therefore asked for the transposed
/// product, in which our second operand is its left one.
class CublasRoutine final : public Routine {
public:
    CublasRoutine(const CublasApi& api, cublasLtHandle_t handle, const Problem& p)
        : api_(&api),
          handle_(handle),
          operation_(api.make("cublasLtMatmulDescCreate", api.create_operation, api.destroy_operation,
                              CUBLAS_COMPUTE_32F, CUDA_R_32F)),
          left_(p.transpose_second ? layout(CUDA_R_16BF, p.n, p.k) : layout(CUDA_R_16BF, p.k, p.n)),
          right_(p.transpose_first ? layout(CUDA_R_16BF, p.k, p.m) : layout(CUDA_R_16BF, p.m, p.k)),
          result_(layout(CUDA_R_32F, p.m, p.n)) {
        transpose_if(p.transpose_second, CUBLASLT_MATMUL_DESC_TRANSA);
        transpose_if(p.transpose_first, CUBLASLT_MATMUL_DESC_TRANSB);
    }

    /// False if the library has none.
    bool choose_algorithm() {
        const auto preference =
            api_->make("cublasLtMatmulPreferenceCreate", api_->create_preference, api_->destroy_preference);
        const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
            api_->check(api_->set_preference(preference.get(), name, &value, sizeof value),
                        "cublasLtMatmulPreferenceSetAttribute");
        };
        prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{32} << 20);
        // The parts of a long sum are then kept apart in float32, and added up in a second step.
        prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
        static_assert(Operands::alignment % 256 == 0, "the preference assumes this unless it is told otherwise");

        int found = 0;
        const cublasStatus_t status =
            api_->heuristic(handle_, operation_.get(), left_.get(), right_.get(), result_.get(), result_.get(),
                            preference.get(), 1, &choice_, &found);
        if (status == CUBLAS_STATUS_NOT_SUPPORTED) return false;
        api_->check(status, "cublasLtMatmulAlgoGetHeuristic");
        return found > 0 && choice_.state == CUBLAS_STATUS_SUCCESS;
    }

    [[nodiscard]] std::size_t scratch_bytes() const override { return choice_.workspaceSize; }

    void start(const Operands& operands, void* stream) const override {
        static constexpr float one = 1;
        static constexpr float zero = 0;
        api_->check(
            api_->multiply(handle_, operation_.get(), &one, operands.second, left_.get(), operands.first, right_.get(),
                           &zero, operands.result, result_.get(), operands.result, result_.get(), &choice_.algo,
                           operands.scratch, choice_.workspaceSize, static_cast<cudaStream_t>(stream)),
            "cublasLtMatmul");
    }

private:
    /// The layout of what is for us a row-major matrix of these sizes.
    [[nodiscard]] Shared<cublasLtMatrixLayout_t> layout(cudaDataType type, std::size_t rows,
                                                        std::size_t columns) const {
        return api_->make("cublasLtMatrixLayoutCreate", api_->create_layout, api_->destroy_layout, type, columns, rows,
                          static_cast<std::int64_t>(columns));
    }

    void transpose_if(bool transposed, cublasLtMatmulDescAttributes_t operand) const {
        const std::int32_t value = transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
        api_->check(api_->set_operation(operation_.get(), operand, &value, sizeof value),
                    "cublasLtMatmulDescSetAttribute");
    }

    const CublasApi* api_;
    cublasLtHandle_t handle_;
    Shared<cublasLtMatmulDesc_t> operation_;
    Shared<cublasLtMatrixLayout_t> left_;
    Shared<cublasLtMatrixLayout_t> right_;
    Shared<cublasLtMatrixLayout_t> result_;
    cublasLtMatmulHeuristicResult_t choice_{};
};

class Cublas final : public Library {
public:
    explicit Cublas(const CublasApi& api)
        : api_(&api), handle_(api.make("cublasLtCreate", api.create_handle, api.destroy_handle)) {}

private:
    std::unique_ptr<Routine> prepare(const Problem& problem) override {
        auto routine = std::make_unique<CublasRoutine>(*api_, handle_.get(), problem);
        if (!routine->choose_algorithm()) return nullptr;
        return routine;
    }

    const CublasApi* api_;
    Shared<cublasLtHandle_t> handle_;
};

}  // namespace

LoadedLibrary load_cublaslt(Queue& queue) {
    const SharedObject object(fmt::format("libcublasLt.so.{}", CUBLAS_VER_MAJOR));
    if (!object.failure().empty()) return {nullptr, fmt::format("no cuBLASLt ({})", object.failure())};
    static const CublasApi& api = *new CublasApi{object};  // it outlives every backend
    queue.select_card();
    const std::size_t version = api.version();
    return {std::make_unique<Cublas>(api),
            fmt::format("cuBLASLt {}.{}.{}", version / 10000, version / 100 % 100, version % 100)};
}

}  // namespace chessrl::cuda

#else

chessrl::cuda::LoadedLibrary chessrl::cuda::load_cublaslt(Queue& /*queue*/) {
    return {nullptr, "no cuBLASLt (the build did not find its headers)"};
}

#endif
