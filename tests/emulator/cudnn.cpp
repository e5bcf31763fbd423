// A stand-in for cuDNN. It knows nothing of boards: it computes what the descriptors say, by their sizes and strides.

#include "cudnn.h"

#include <array>
#include <cstring>
#include <vector>

#include "cuda_bf16.h"
#include "emulator.hpp"

// NOLINTBEGIN(readability-identifier-naming)

using emulator::require;

struct CudnnContext {
    cudaStream_t stream = nullptr;
};

/// The engines that the heuristics offer, in their order. Only the last may run.
enum class CudnnEngine : std::uint8_t { nondeterministic, compiled_at_run_time, unsupported, broken, good, count };

struct CudnnDescriptor {
    /// An attribute's values, which must have been set with this type.
    template <class T>
    [[nodiscard]] std::vector<T> all(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type) const {
        require(is_final && attributes.contains(name), "a descriptor is complete and finalised before its use");
        const auto& [set_type, bytes] = attributes.at(name);
        require(set_type == type && !bytes.empty(), "an attribute has its own type");
        std::vector<T> values(bytes.size() / sizeof(T));  // NOLINT(bugprone-sizeof-expression)
        std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
        return values;
    }
    [[nodiscard]] std::vector<std::int64_t> numbers(cudnnBackendAttributeName_t name) const {
        return all<std::int64_t>(name, CUDNN_TYPE_INT64);
    }
    [[nodiscard]] const CudnnDescriptor& part(cudnnBackendAttributeName_t name) const {
        return *all<CudnnDescriptor*>(name, CUDNN_TYPE_BACKEND_DESCRIPTOR)[0];
    }

    cudnnBackendDescriptorType_t kind;
    bool is_final = false;
    std::map<cudnnBackendAttributeName_t, std::pair<cudnnBackendAttributeType_t, std::vector<char>>> attributes{};
    /// In a configuration and in an engine.
    CudnnEngine engine{};
    const CudnnDescriptor* operation = nullptr;
};

namespace {

constexpr std::int64_t cudnn_scratch_bytes = 1000;

/// A tensor with the memory that a variant pack gives it.
struct BoundTensor {
    BoundTensor(const CudnnDescriptor& tensor, const CudnnDescriptor& pack)
        : sizes(tensor.numbers(CUDNN_ATTR_TENSOR_DIMENSIONS)), strides(tensor.numbers(CUDNN_ATTR_TENSOR_STRIDES)) {
        require(tensor.all<int>(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE)[0] == CUDNN_DATA_BFLOAT16,
                "tensors are bfloat16");
        require(sizes.size() == 4 && strides.size() == 4 && strides[1] == 1 && sizes[1] % 8 == 0,
                "tensor cores get their channels last, in multiples of 8");
        const auto ids = pack.numbers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (ids[i] != tensor.numbers(CUDNN_ATTR_TENSOR_UNIQUE_ID)[0]) continue;
            require(values == nullptr, "ids are unique");
            values = pack.all<__nv_bfloat16*>(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR).at(i);
        }
        const __nv_bfloat16* last = at(sizes[0] - 1, sizes[2] - 1, sizes[3] - 1) + sizes[1];
        emulator::require_on_card(values, (last - values) * sizeof *values,
                                  tensor.numbers(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT)[0]);
    }

    /// The channels at one place.
    [[nodiscard]] __nv_bfloat16* at(std::int64_t n, std::int64_t h, std::int64_t w) const {
        return values + n * strides[0] + h * strides[2] + w * strides[3];
    }

    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> strides;
    __nv_bfloat16* values = nullptr;
};

/// y[n, k, p, q] is the sum over c, r and s of x[n, c, p + r - padding, q + s - padding] w[k, c, r, s].
struct CrossCorrelation {
    /// The attributes of either operation are in the order x, w, y, convolution, alpha, beta.
    static cudnnBackendAttributeName_t name(const CudnnDescriptor& op, int index) {
        const bool forward = op.kind == CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR;
        return static_cast<cudnnBackendAttributeName_t>(index + (forward
                                                                     ? CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X
                                                                     : CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X));
    }

    CrossCorrelation(const CudnnDescriptor& op, const CudnnDescriptor& pack)
        : x(op.part(name(op, 0)), pack),
          w(op.part(name(op, 1)), pack),
          y(op.part(name(op, 2)), pack),
          padding(op.part(name(op, 3)).numbers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS)) {
        const CudnnDescriptor& window = op.part(name(op, 3));
        const std::vector<std::int64_t> ones{1, 1};
        require(window.numbers(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS)[0] == 2 &&
                    window.numbers(CUDNN_ATTR_CONVOLUTION_DILATIONS) == ones &&
                    window.numbers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES) == ones &&
                    window.all<int>(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE)[0] == CUDNN_DATA_FLOAT &&
                    window.all<int>(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE)[0] ==
                        CUDNN_CROSS_CORRELATION &&
                    op.all<float>(name(op, 4), CUDNN_TYPE_FLOAT)[0] == 1 &&
                    op.all<float>(name(op, 5), CUDNN_TYPE_FLOAT)[0] == 0,
                "it is a plain cross-correlation, summed in float32");
        const auto after = window.numbers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS);
        const auto side = [&](int d) { return x.sizes[2 + d] + padding.at(d) + after.at(d) - w.sizes[2 + d] + 1; };
        require(x.sizes[1] == w.sizes[1] && y.sizes == std::vector{x.sizes[0], w.sizes[0], side(0), side(1)},
                "the tensors' sizes fit each other");
    }

    /// Calls `visit(k, r, s, channels of x, y)` for each place of y and each tap that lies on x.
    void for_terms(const auto& visit) const {
        for (std::int64_t place = 0; place < y.sizes[0] * y.sizes[2] * y.sizes[3]; ++place) {
            const std::int64_t n = place / y.sizes[3] / y.sizes[2];
            const std::int64_t p = place / y.sizes[3] % y.sizes[2];
            const std::int64_t q = place % y.sizes[3];
            for (std::int64_t tap = 0; tap < w.sizes[2] * w.sizes[3]; ++tap) {
                const std::int64_t r = tap / w.sizes[3];
                const std::int64_t s = tap % w.sizes[3];
                const std::int64_t row = p + r - padding[0];
                const std::int64_t column = q + s - padding[1];
                if (row < 0 || row >= x.sizes[2] || column < 0 || column >= x.sizes[3]) continue;
                for (std::int64_t k = 0; k < w.sizes[0]; ++k)
                    visit(x.at(n, row, column), w.at(k, r, s), y.at(n, p, q) + k);
            }
        }
    }

    void run(bool forward) const {
        const BoundTensor& result = forward ? y : w;
        std::vector<float> sums(result.sizes[0] * result.strides[0]);
        for_terms([&](const __nv_bfloat16* inputs, const __nv_bfloat16* weights, const __nv_bfloat16* output) {
            for (std::int64_t c = 0; c < x.sizes[1]; ++c) {
                float& sum = sums[(forward ? output : weights + c) - result.values];
                sum += static_cast<float>(inputs[c]) * static_cast<float>(forward ? weights[c] : *output);
            }
        });
        for (std::size_t i = 0; i < sums.size(); ++i) result.values[i] = __nv_bfloat16(sums[i]);
    }

    BoundTensor x;
    BoundTensor w;
    BoundTensor y;
    std::vector<std::int64_t> padding;
};

}  // namespace

std::size_t cudnnGetVersion() { return 90000; }
const char* cudnnGetErrorString(cudnnStatus_t /*status*/) { return "an emulated error"; }
void cudnnGetLastErrorString(char* message, std::size_t /*room*/) { *message = '\0'; }
cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) { return *handle = new CudnnContext, CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) { return delete handle, CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
    return handle->stream = stream, CUDNN_STATUS_SUCCESS;
}
cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t kind, cudnnBackendDescriptor_t* made) {
    return *made = new CudnnDescriptor{kind}, CUDNN_STATUS_SUCCESS;
}

/// Its memory stays, so that a later use shows.
cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor) {
    return *descriptor = {descriptor->kind}, CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, std::int64_t count, const void* values) {
    require(!descriptor->is_final, "a finalised descriptor does not change");
    const auto* bytes = static_cast<const char*>(values);
    descriptor->attributes[name] = {type, {bytes, bytes + count * (type < CUDNN_TYPE_FLOAT ? 8 : 4)}};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
    descriptor->is_final = true;
    if (descriptor->kind != CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR) return CUDNN_STATUS_SUCCESS;
    const CudnnEngine engine = descriptor->part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG).engine;
    if (engine == CudnnEngine::broken) return CUDNN_STATUS_EXECUTION_FAILED;
    const bool works = engine != CudnnEngine::unsupported;
    return works && emulator::machine.libraries_have_algorithms ? CUDNN_STATUS_SUCCESS
                                                                : CUDNN_STATUS_NOT_SUPPORTED_SHAPE;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t /*type*/, std::int64_t room, std::int64_t* count,
                                       void* values) {
    require(descriptor->is_final, "only a finalised descriptor answers");
    auto* const* made = static_cast<cudnnBackendDescriptor_t*>(values);
    *count = 0;
    if (name == CUDNN_ATTR_ENGINEHEUR_RESULTS) {
        const CudnnDescriptor& op =
            descriptor->part(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH).part(CUDNN_ATTR_OPERATIONGRAPH_OPS);
        for (; *count < static_cast<int>(CudnnEngine::count); ++*count) {
            if (*count < room) *made[*count] = {made[*count]->kind, true, {}, static_cast<CudnnEngine>(*count), &op};
        }
    } else if (name == CUDNN_ATTR_ENGINECFG_ENGINE) {
        *made[(*count)++] = {CUDNN_BACKEND_ENGINE_DESCRIPTOR, true, {}, descriptor->engine};
    } else if (name == CUDNN_ATTR_ENGINE_NUMERICAL_NOTE) {
        static_cast<int*>(values)[(*count)++] = CUDNN_NUMERICAL_NOTE_TENSOR_CORE;
        if (descriptor->engine == CudnnEngine::nondeterministic)
            static_cast<int*>(values)[(*count)++] = CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC;
    } else if (name == CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE) {
        if (descriptor->engine == CudnnEngine::compiled_at_run_time)
            static_cast<int*>(values)[(*count)++] = CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION;
    } else {
        require(name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, "the attribute can be read");
        static_cast<std::int64_t*>(values)[(*count)++] = cudnn_scratch_bytes;
    }
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan, cudnnBackendDescriptor_t pack) {
    const CudnnDescriptor& configuration = plan->part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
    require(configuration.engine == CudnnEngine::good, "the engine is deterministic, and needs no compiler");
    require(plan->all<cudnnHandle_t>(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE)[0] == handle,
            "a plan runs with its own handle");
    void* scratch = pack->all<void*>(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR)[0];
    emulator::require_on_card(scratch, cudnn_scratch_bytes, 256);
    const bool forward = configuration.operation->kind == CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR;
    const auto work = [=, sums = CrossCorrelation(*configuration.operation, *pack)] {
        std::memset(scratch, 0xFF, cudnn_scratch_bytes);
        sums.run(forward);
    };
    const auto counter = forward ? &emulator::Counts::convolutions : &emulator::Counts::filter_gradients;
    return emulator::start_library_work(handle->stream, counter, work) ? CUDNN_STATUS_SUCCESS
                                                                       : CUDNN_STATUS_EXECUTION_FAILED;
}

emulator::Functions emulator::cudnn_functions() {
    return {EMULATED(cudnnGetVersion),
            EMULATED(cudnnGetErrorString),
            EMULATED(cudnnGetLastErrorString),
            EMULATED(cudnnCreate),
            EMULATED(cudnnDestroy),
            EMULATED(cudnnSetStream),
            EMULATED(cudnnBackendCreateDescriptor),
            EMULATED(cudnnBackendDestroyDescriptor),
            EMULATED(cudnnBackendSetAttribute),
            EMULATED(cudnnBackendGetAttribute),
            EMULATED(cudnnBackendFinalize),
            EMULATED(cudnnBackendExecute)};
}

// NOLINTEND(readability-identifier-naming)
