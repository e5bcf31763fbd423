#include <chessrl/backend/detail/cpu.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/jobs/detail/step_context.hpp>

#include <algorithm>
#include <numeric>
#include <queue>

namespace chessrl {

std::vector<int> share_out(std::span<const double> costs, int ranks) {
    std::vector<std::size_t> dearest_first(costs.size());
    std::iota(dearest_first.begin(), dearest_first.end(), 0);
    std::ranges::sort(dearest_first, {}, [&](std::size_t index) { return std::pair(-costs[index], index); });
    using Load = std::pair<double, int>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (int rank = 0; rank < ranks; ++rank) loads.emplace(0, rank);
    std::vector<int> owners(costs.size());
    for (const std::size_t index : dearest_first) {
        const auto [load, rank] = loads.top();
        loads.pop();
        loads.emplace(load + costs[index], owners[index] = rank);
    }
    return owners;
}

void StepContext::check_stop() const {
    if (stop_ != nullptr && *stop_) throw Interrupted{};
}

void StepContext::append_to_result(std::size_t index, Backend& backend, std::initializer_list<Extent> extents) {
    Slot& slot = slots_.at(index);
    if (slot.appended == slot.appendices.size()) slot.appendices.emplace_back();
    slot.appendices[slot.appended++].start(backend, extents);
}

void StepContext::run_here(std::span<const std::size_t> indices, const SummedChunk& chunk) {
    executor_->for_each(indices.size(), [&](std::size_t place, int worker) {
        check_stop();
        const Stopwatch watch;
        const std::size_t index = indices[place];
        Slot& slot = slots_[index];
        slot.appended = 0;
        results_[index].clear();
        ByteWriter writer(results_[index]);
        const Buffer* part = chunk(index, worker, writer);
        slot.has_part = part != nullptr;
        if (part != nullptr && cluster_ == nullptr && !part->backend().on_host()) {
            slot.part_on_card = *part;
        } else if (part != nullptr) {
            slot.part.resize(part->size());
            part->download(slot.part);
        }
        slot.seconds = watch.seconds();
    });
    // A device works in order, so after the wait for the last chunk the others' values are there too.
    for (std::size_t place = indices.size(); place-- > 0;) {
        Slot& slot = slots_[indices[place]];
        Bytes& result = results_[indices[place]];
        const auto end = std::ssize(result);
        for (std::size_t appendix = slot.appended; appendix-- > 0;) {
            const auto bytes = std::as_bytes(slot.appendices[appendix].finish());
            result.insert(result.begin() + end, bytes.begin(), bytes.end());
        }
    }
}

void StepContext::run_on_ranks(std::size_t count, const SummedChunk& chunk) {
    std::vector<double>& usual = usual_seconds_.try_emplace(count, count, 1e-6).first->second;
    const std::vector<int> owners = share_out(usual, cluster_->size());
    std::vector<std::size_t> own;
    for (std::size_t index = 0; index < count; ++index) {
        if (owners[index] == cluster_->rank()) own.push_back(index);
    }
    std::vector<ByteReader> readers = cluster_->gather([&](ByteWriter& out) {
        run_here(own, chunk);
        for (const std::size_t index : own) {
            out.write(slots_[index].seconds);
            out.write(slots_[index].has_part);
            out.write_list(results_[index]);
        }
    });
    for (std::size_t index = 0; index < count; ++index) {
        Slot& slot = slots_[index];
        ByteReader& in = readers[slot.rank = owners[index]];
        slot.seconds = in.read<double>();
        slot.has_part = in.read<bool>();
        in.read_list(results_[index]);
        usual[index] += (slot.seconds - usual[index]) / 16;
    }
}

void StepContext::run(std::size_t count, const SummedChunk& chunk) {
    if (results_.size() < count) {
        results_.resize(count);
        slots_.resize(count);
    }
    if (cluster_ != nullptr) {
        run_on_ranks(count, chunk);
    } else {
        std::vector<std::size_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        run_here(all, chunk);
    }
    double longest = 0;
    for (std::size_t index = 0; index < count; ++index) {
        longest = std::max(longest, slots_[index].seconds);
        costs_.seconds += slots_[index].seconds;
        costs_.result_bytes += results_[index].size();
    }
    costs_.chunks += count;
    costs_.longest_seconds += longest;
}

std::span<const Bytes> StepContext::run_chunks(std::size_t count, const Chunk& chunk) {
    run(count, [&](std::size_t index, int worker, ByteWriter& result) -> const Buffer* {
        chunk(index, worker, result);
        return nullptr;
    });
    return std::span(results_).first(count);
}

void StepContext::add_up(std::span<const float* const> parts, float share, std::size_t size) {
    constexpr std::size_t slice = 4096;  // stays in the first cache while the parts stream past
    sum_.resize(size);
    executor_->for_each((size + slice - 1) / slice, [&](std::size_t index, int /*worker*/) {
        const std::size_t first = index * slice;
        const std::size_t length = std::min(slice, size - first);
        float* total = sum_.data() + first;
        Backend& cpu = cpu_backend();
        cpu.fill(total, 0, length);
        for (const float* part : parts) cpu.combine(1, total, share, part + first, total, length);
    });
}

void StepContext::add_up_on_card(std::size_t count, float share, Buffer& sum) {
    sum.zero();
    for (const Slot& slot : std::span(slots_).first(count)) {
        if (slot.has_part) sum.blend(1, *slot.part_on_card, share);
    }
}

void StepContext::add_up_on_ranks(std::size_t count, float share, Buffer& sum) {
    const int ranks = cluster_->size();
    const int here = cluster_->rank();
    const auto start = [&](int rank) { return sum.size() * rank / ranks; };
    const auto length = [&](int rank) { return start(rank + 1) - start(rank); };
    const std::span slots = std::span(slots_).first(count);

    outgoing_.resize(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
        Bytes& bytes = outgoing_[rank];
        bytes.clear();
        for (const Slot& slot : slots) {
            if (rank == here || slot.rank != here || !slot.has_part) continue;
            const auto slice = std::as_bytes(std::span(slot.part).subspan(start(rank), length(rank)));
            bytes.insert(bytes.end(), slice.begin(), slice.end());
        }
    }
    std::vector<ByteReader> incoming;
    for (const Bytes& bytes : cluster_->all_to_all(outgoing_)) incoming.emplace_back(bytes);
    std::vector<const float*> parts;
    for (const Slot& slot : slots) {
        if (!slot.has_part) continue;
        parts.push_back(slot.rank == here
                            ? slot.part.data() + start(here)
                            : reinterpret_cast<const float*>(incoming[slot.rank].take(length(here), sizeof(float))));
    }
    add_up(parts, share, length(here));
    for (int rank = 0; const std::span<const std::byte> slice : cluster_->all_gather(std::as_bytes(std::span(sum_))))
        sum.backend().upload(sum.data() + start(rank++), slice.data(), slice.size());
}

std::span<const Bytes> StepContext::run_shards(std::span<Buffer> shards, const Chunk& chunk) {
    try {
        if (cluster_ == nullptr) {
            costs_.part_bytes += shards.size() * shards[0].size() * sizeof(float);
            costs_.sum_bytes += shards[0].size() * sizeof(float);
            return run_chunks(shards.size(), chunk);
        }
        // No rank has all the shards, so they are added up at once.
        const auto with_buffer = [&](std::size_t index, int worker, ByteWriter& result) {
            chunk(index, worker, result);
            return &shards[index];
        };
        const std::span<const Bytes> results = sum_chunks(shards.size(), with_buffer, 1, shards[0]);
        for (Buffer& shard : shards.subspan(1)) shard.zero();
        return results;
    } catch (...) {
        for (Buffer& shard : shards) shard.zero();
        throw;
    }
}

void StepContext::add_shards(std::span<Buffer> shards, const std::function<void(std::size_t, std::size_t)>& use) {
    const Stopwatch watch;
    Buffer& sum = shards.front();
    const std::span<Buffer> unsummed = cluster_ == nullptr ? shards.subspan(1) : std::span<Buffer>();
    Backend& backend = sum.backend();
    const std::size_t slice = backend.on_host() ? 4096 : sum.size();
    executor_->for_each((sum.size() + slice - 1) / slice, [&](std::size_t index, int /*worker*/) {
        const std::size_t first = index * slice;
        const std::size_t count = std::min(slice, sum.size() - first);
        for (Buffer& shard : unsummed) {
            backend.combine(1, sum.data() + first, 1, shard.data() + first, sum.data() + first, count);
            backend.fill(shard.data() + first, 0, count);
        }
        use(first, count);
    });
    costs_.sum_seconds += watch.seconds();
}

std::span<const Bytes> StepContext::sum_chunks(std::size_t count, const SummedChunk& chunk, float share, Buffer& sum) {
    run(count, [&](std::size_t index, int worker, ByteWriter& result) {
        const Buffer* part = chunk(index, worker, result);
        if (part != nullptr && part->size() != sum.size())
            fail("chunk {} gave {} values, and the sum has {}", index, part->size(), sum.size());
        if (part != nullptr && part->backend().on_host() != sum.backend().on_host())
            fail("chunk {} gave a buffer on another device than the sum's", index);
        return part;
    });
    const Stopwatch watch;
    std::vector<const float*> parts;
    for (const Slot& slot : std::span(slots_).first(count)) {
        if (slot.has_part) parts.push_back(slot.part.data());
    }
    if (cluster_ != nullptr) {
        add_up_on_ranks(count, share, sum);
    } else if (!sum.backend().on_host()) {
        add_up_on_card(count, share, sum);
    } else {
        add_up(parts, share, sum.size());
        sum.upload(sum_);
    }
    costs_.sum_seconds += watch.seconds();
    costs_.part_bytes += parts.size() * sum.size() * sizeof(float);
    costs_.sum_bytes += sum.size() * sizeof(float);
    return std::span(results_).first(count);
}

}  // namespace chessrl
