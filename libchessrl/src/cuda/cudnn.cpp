// Convolutions by cuDNN's graph API.

#include "cuda/libraries.hpp"

#if defined(CHESSRL_HAS_CUDNN)

#include <cudnn.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <vector>

#include "cuda/shared_object.hpp"

namespace chessrl::cuda {
namespace {

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): cuDNN takes every attribute as a void pointer

struct CudnnApi {
    void check(cudnnStatus_t status, const char* call) const {
        if (status == CUDNN_STATUS_SUCCESS) return;
        std::array<char, 512> detail{};
        last_error(detail.data(), detail.size() - 1);
        fail("{} failed: {} {}; the device cuda:own does without cuDNN", call, error_name(status),
             one_line(detail.data()));
    }

    SharedObject object;
    CHESSRL_IMPORT(version, cudnnGetVersion);
    CHESSRL_IMPORT(error_name, cudnnGetErrorString);
    CHESSRL_IMPORT(last_error, cudnnGetLastErrorString);
    CHESSRL_IMPORT(create_handle, cudnnCreate);
    CHESSRL_IMPORT(destroy_handle, cudnnDestroy);
    CHESSRL_IMPORT(set_stream, cudnnSetStream);
    CHESSRL_IMPORT(create, cudnnBackendCreateDescriptor);
    CHESSRL_IMPORT(destroy, cudnnBackendDestroyDescriptor);
    CHESSRL_IMPORT(set, cudnnBackendSetAttribute);
    CHESSRL_IMPORT(get, cudnnBackendGetAttribute);
    CHESSRL_IMPORT(finalize, cudnnBackendFinalize);
    CHESSRL_IMPORT(execute, cudnnBackendExecute);
};

/// Everything in the graph API is one of these: a set of attributes that is finalised before its use.
class Descriptor {
public:
    using Name = cudnnBackendAttributeName_t;
    using Type = cudnnBackendAttributeType_t;

    Descriptor(const CudnnApi& api, cudnnBackendDescriptorType_t kind) : api_(&api) {
        cudnnBackendDescriptor_t made = nullptr;
        api.check(api.create(kind, &made), "cudnnBackendCreateDescriptor");
        handle_ = {made, api.destroy};
    }

    [[nodiscard]] cudnnBackendDescriptor_t handle() const { return handle_.get(); }

    template <class T>
    void set(Name name, Type type, std::initializer_list<T> values) {
        api_->check(api_->set(handle(), name, type, std::ssize(values), values.begin()), "cudnnBackendSetAttribute");
    }
    void set_numbers(Name name, std::initializer_list<std::int64_t> values) { set(name, CUDNN_TYPE_INT64, values); }
    /// The part is kept for as long as this descriptor, which may point to it.
    void set_part(Name name, const Descriptor& part) {
        set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, {part.handle()});
        keep(part);
    }
    void keep(const Descriptor& part) { parts_.push_back(part); }

    /// Returns how many values there are. Descriptors among them must exist already, and cuDNN fills them in.
    std::int64_t get(Name name, Type type, std::int64_t room, void* values) const {
        std::int64_t count = 0;
        api_->check(api_->get(handle(), name, type, room, &count, values), "cudnnBackendGetAttribute");
        return count;
    }

    void finalise() const { api_->check(api_->finalize(handle()), "cudnnBackendFinalize"); }
    /// For one of several engines. Whatever is wrong with it, the next may do.
    [[nodiscard]] bool try_to_finalise() const { return api_->finalize(handle()) == CUDNN_STATUS_SUCCESS; }
    /// False if this card or this version of cuDNN cannot do it.
    [[nodiscard]] bool finalise_if_supported() const {
        const cudnnStatus_t status = api_->finalize(handle());
        if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) return false;
        api_->check(status, "cudnnBackendFinalize");
        return true;
    }

private:
    const CudnnApi* api_;
    std::vector<Descriptor> parts_;
    std::shared_ptr<std::remove_pointer_t<cudnnBackendDescriptor_t>> handle_;
};

/// The numbers by which a plan knows the parts of its `Operands`.
constexpr std::int64_t first_id = 1;
constexpr std::int64_t second_id = 2;
constexpr std::int64_t result_id = 3;

/// [count, side, side, channels] in memory. cuDNN lists the sizes as count, channels, height and width.
Descriptor channels_last(const CudnnApi& api, std::int64_t id, std::int64_t count, std::int64_t side,
                         std::int64_t channels) {
    constexpr std::int64_t alignment = 32;
    static_assert(Operands::alignment % alignment == 0);
    Descriptor tensor(api, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    tensor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, {CUDNN_DATA_BFLOAT16});
    tensor.set_numbers(CUDNN_ATTR_TENSOR_DIMENSIONS, {count, channels, side, side});
    tensor.set_numbers(CUDNN_ATTR_TENSOR_STRIDES, {side * side * channels, 1, side * channels, channels});
    tensor.set_numbers(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id});
    tensor.set_numbers(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {alignment});
    tensor.finalise();
    return tensor;
}

Descriptor padded_cross_correlation(const CudnnApi& api, std::int64_t side) {
    Descriptor window(api, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    window.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, {CUDNN_DATA_FLOAT});
    window.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, {CUDNN_CROSS_CORRELATION});
    window.set_numbers(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {2});
    for (const auto name : {CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, CUDNN_ATTR_CONVOLUTION_POST_PADDINGS})
        window.set_numbers(name, {side / 2, side / 2});
    for (const auto name : {CUDNN_ATTR_CONVOLUTION_DILATIONS, CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES})
        window.set_numbers(name, {1, 1});
    window.finalise();
    return window;
}

Descriptor forward_operation(const CudnnApi& api, std::int64_t boards, std::int64_t outputs, std::int64_t inputs,
                             std::int64_t window) {
    Descriptor op(api, CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR);
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, channels_last(api, first_id, boards, board_side, inputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, channels_last(api, second_id, outputs, window, inputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, channels_last(api, result_id, boards, board_side, outputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, padded_cross_correlation(api, window));
    op.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, {1.0F});
    op.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, {0.0F});
    op.finalise();
    return op;
}

Descriptor gradient_operation(const CudnnApi& api, std::int64_t boards, std::int64_t outputs, std::int64_t inputs,
                              std::int64_t window) {
    Descriptor op(api, CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR);
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
                channels_last(api, first_id, boards, board_side, inputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY,
                channels_last(api, second_id, boards, board_side, outputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW, channels_last(api, result_id, outputs, window, inputs));
    op.set_part(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC, padded_cross_correlation(api, window));
    op.set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA, CUDNN_TYPE_FLOAT, {1.0F});
    op.set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA, CUDNN_TYPE_FLOAT, {0.0F});
    op.finalise();
    return op;
}

/// Whether a configuration's engine repeats its bits, sums in float32, and needs no compiler at run time.
bool is_acceptable(const CudnnApi& api, const Descriptor& configuration) {
    const Descriptor engine(api, CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    cudnnBackendDescriptor_t handle = engine.handle();
    configuration.get(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &handle);
    const auto has_note = [&]<class Note>(Descriptor::Name name, Descriptor::Type type, Note note) {
        std::array<Note, 64> notes{};  // room for those that later versions add
        const auto end = notes.begin() + engine.get(name, type, std::ssize(notes), notes.data());
        return std::find(notes.begin(), end, note) != end;
    };
    for (const auto note : {CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC, CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS,
                            CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION}) {
        if (has_note(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, note)) return false;
    }
    return !has_note(CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE,
                     CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION);
}

/// The configurations of engines for a graph, the one that should be the fastest first.
std::vector<Descriptor> configurations_for(const CudnnApi& api, const Descriptor& graph) {
    Descriptor heuristics(api, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    heuristics.set_part(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph);
    heuristics.set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, {CUDNN_HEUR_MODE_A});
    if (!heuristics.finalise_if_supported()) return {};
    std::vector<Descriptor> configurations;
    std::vector<cudnnBackendDescriptor_t> handles;
    const std::int64_t most = heuristics.get(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, nullptr);
    if (most == 0) return {};
    while (std::ssize(handles) < most) {
        handles.push_back(configurations.emplace_back(api, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).handle());
        configurations.back().keep(heuristics);
    }
    const auto found =
        heuristics.get(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, most, handles.data());
    configurations.erase(configurations.begin() + std::min(found, most), configurations.end());
    return configurations;
}

class CudnnRoutine final : public Routine {
public:
    CudnnRoutine(const CudnnApi& api, cudnnHandle_t handle, Descriptor plan)
        : api_(&api), handle_(handle), plan_(std::move(plan)) {
        plan_.get(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &scratch_bytes_);
    }

    [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_bytes_; }

    void start(const Operands& operands, void* stream) const override {
        api_->check(api_->set_stream(handle_, static_cast<cudaStream_t>(stream)), "cudnnSetStream");
        Descriptor pack(*api_, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
        pack.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR,
                 {operands.first, operands.second, operands.result});
        pack.set_numbers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, {first_id, second_id, result_id});
        pack.set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, {operands.scratch});
        pack.finalise();
        api_->check(api_->execute(handle_, plan_.handle(), pack.handle()), "cudnnBackendExecute");
    }

private:
    const CudnnApi* api_;
    cudnnHandle_t handle_;
    Descriptor plan_;
    std::int64_t scratch_bytes_ = 0;
};

// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

class Cudnn final : public Library {
public:
    explicit Cudnn(const CudnnApi& api) : api_(&api) {
        cudnnHandle_t made = nullptr;
        api.check(api.create_handle(&made), "cudnnCreate");
        handle_ = {made, api.destroy_handle};
    }

private:
    std::unique_ptr<Routine> prepare(const Problem& p) override {
        const auto describe = p.kind == Problem::Kind::convolution ? forward_operation : gradient_operation;
        Descriptor graph(*api_, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
        graph.set_part(CUDNN_ATTR_OPERATIONGRAPH_OPS, describe(*api_, p.m, p.n, p.k, p.window));
        graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, {handle_.get()});
        if (!graph.finalise_if_supported()) return nullptr;

        for (const Descriptor& configuration : configurations_for(*api_, graph)) {
            if (!is_acceptable(*api_, configuration)) continue;
            Descriptor plan(*api_, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
            plan.set_part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration);
            plan.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, {handle_.get()});
            if (plan.try_to_finalise()) return std::make_unique<CudnnRoutine>(*api_, handle_.get(), plan);
        }
        return nullptr;
    }

    const CudnnApi* api_;
    std::shared_ptr<std::remove_pointer_t<cudnnHandle_t>> handle_;
};

}  // namespace

LoadedLibrary load_cudnn(Queue& queue) {
    const SharedObject object(fmt::format("libcudnn.so.{}", CUDNN_MAJOR));
    if (!object.failure().empty()) return {nullptr, fmt::format("no cuDNN ({})", object.failure())};
    static const CudnnApi& api = *new CudnnApi{object};  // it outlives every backend
    queue.select_card();
    const std::size_t version = api.version();
    return {std::make_unique<Cudnn>(api),
            fmt::format("cuDNN {}.{}.{}", version / 10000, version / 100 % 100, version % 100)};
}

}  // namespace chessrl::cuda

#else

chessrl::cuda::LoadedLibrary chessrl::cuda::load_cudnn(Queue& /*queue*/) {
    return {nullptr, "no cuDNN (the build did not find its headers)"};
}

#endif
