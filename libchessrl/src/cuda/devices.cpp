#include <chessrl/backend/detail/cpu.hpp>
#include <chessrl/backend/detail/devices.hpp>
#include <chessrl/core/detail/text.hpp>

#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

#include "cuda/cards.hpp"
#include "cuda/kernels.hpp"

namespace chessrl {
namespace {

struct CudaName {
    std::optional<std::uint64_t> card;
    cuda::Arithmetic arithmetic = cuda::Arithmetic::libraries;
};

/// Reads cuda[:N][:own|:float32].
std::optional<CudaName> parse_cuda_name(std::string_view name) {
    CudaName parsed;
    using enum cuda::Arithmetic;
    for (const auto& [ending, arithmetic] : {std::pair(":own", own), std::pair(":float32", float32)}) {
        if (!name.ends_with(ending)) continue;
        name.remove_suffix(std::string_view(ending).size());
        parsed.arithmetic = arithmetic;
        break;
    }
    if (name == "cuda") return parsed;
    if (name.starts_with("cuda:")) parsed.card = parse_unsigned(name.substr(name.find(':') + 1));
    return parsed.card ? std::optional(parsed) : std::nullopt;
}

#if defined(CHESSRL_HAS_CUDA)

/// The process's number among those that a launcher started on this machine, as Open MPI, MPICH and Slurm tell it.
std::uint64_t rank_on_this_machine() {
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
        if (const char* text = std::getenv(name)) return parse_unsigned(text).value_or(0);
    }
    return 0;
}

Backend& cuda_backend(const CudaName& name) {
    const auto cards = static_cast<std::uint64_t>(cuda::count_cards());
    const std::uint64_t card = name.card.value_or(rank_on_this_machine() % cards);
    if (card >= cards) fail("there is no card {}; the last one is cuda:{}", card, cards - 1);

    static std::mutex mutex;
    // The backends outlive every static buffer.
    static auto& backends = *new std::map<std::pair<std::uint64_t, cuda::Arithmetic>, Backend*>;
    const std::scoped_lock lock(mutex);
    Backend*& backend = backends[{card, name.arithmetic}];
    if (backend == nullptr) backend = cuda::new_backend(static_cast<int>(card), name.arithmetic);
    return *backend;
}

#else

Backend& cuda_backend(const CudaName& /*name*/) {
    fail("this build has no CUDA; install NVIDIA's CUDA toolkit, and build again in a new folder");
}

#endif

}  // namespace

Backend& find_device(std::string_view name) {
    const std::string device = lower_case(trim(name));
    if (device == "cpu") return cpu_backend();
    const std::optional<CudaName> parsed = parse_cuda_name(device);
    if (!parsed) {
        fail("unknown device {}; give cpu, cuda or cuda:N, and after cuda or its number perhaps :float32 or :own",
             quote(name));
    }
    return in_context("device " + device, [&]() -> Backend& { return cuda_backend(*parsed); });
}

}  // namespace chessrl
