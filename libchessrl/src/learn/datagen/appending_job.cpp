#include "learn/datagen/appending_job.hpp"

#include <chessrl/core/threads.hpp>
#include <chessrl/data/detail/random_access_file.hpp>
#include <chessrl/match/detail/player_identity.hpp>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

/// The end of the last step that the file lacks, which is nothing unless a write was cut short. Throws if the file is
/// not the one that this state was left beside.
std::string missing_from(const fs::path& path, const TensorFile& state, std::string_view writer) {
    const auto [size, newest] = AppendingJob::FileEnd::of(state);
    const std::uint64_t start = size - newest.size();
    const RandomAccessFile written(path);
    if (written.size() < start || written.size() > size)
        fail("it has {} bytes, and {} left it with {}", written.size(), writer, size);
    std::string present(written.size() - start, '\0');
    written.read(start, std::as_writable_bytes(std::span(present)));
    if (!newest.starts_with(present)) fail("it has changed since {} wrote it", writer);
    return newest.substr(present.size());
}

/// Appends each step's bytes to the file. They go into the checkpoint first, so after a crash at any moment the file
/// can be completed from there. A file that is being replaced stays whole until the first step is done.
class AppendingStore final : public JobStore {
public:
    AppendingStore(AppendingJob& job, const PlayerSpec& player, const JobOptions& options)
        : job_(&job), identity_(player.identity()), path_(options.out), file_(open_checked(options, job.info().name)) {
        const std::string& writer = job.info().name;
        const std::string name = quote(path_.string());
        if (!file_.try_claim(true)) fail("another program is writing {}", name);
        const std::optional<TensorFile> state = stored_state(path_, writer);
        if (state && options.resume) {
            in_context("cannot resume " + name, [&] {
                job.resume_from(*state, options.on_note);
                check_same_player(*state, identity_);
                file_.append(missing_from(path_, *state, writer));
            });
        } else if (file_.size() > 0) {
            if (!state)
                fail("{} is there already, with no checkpoint to show that {} wrote it; give another --out", name,
                     writer);
            in_context(fmt::format("{} is not the file that {} wrote, so give another --out", name, writer),
                       [&] { missing_from(path_, *state, writer); });
            if (!options.force) fail("{} is there already; give --resume, --force or another --out", name);
            holds_old_bytes_ = true;
        } else {
            if (options.resume && options.on_note)
                options.on_note("There is nothing to resume, so the file starts here.");
            write_checkpoint();
        }
    }

    [[nodiscard]] fs::path location() const override { return path_; }

    void add(const StepReport& /*report*/, double /*seconds*/) override {
        file_.sync();  // the checkpoint is about to forget the step before
        write_checkpoint();
        if (std::exchange(holds_old_bytes_, false)) file_.truncate(0);
        file_.append(job_->file_end().newest_bytes);
    }

    void save() override {
        if (holds_old_bytes_) fail("stopped before the first positions, so {} is as it was", quote(path_.string()));
        file_.sync();
    }

private:
    static AppendFile open_checked(const JobOptions& options, std::string_view writer) {
        std::error_code ignored;
        if (fs::exists(options.out, ignored) && !fs::is_regular_file(options.out, ignored))
            fail("{} writes to an ordinary file, which {} is not", writer, quote(options.out.string()));
        return AppendFile(options.out);
    }

    void write_checkpoint() const {
        replace_file(checkpoint_beside(path_),
                     [&](std::ostream& out) { with_player(job_->state(), identity_).write(out); });
    }

    AppendingJob* job_;
    std::string identity_;
    fs::path path_;
    AppendFile file_;
    bool holds_old_bytes_ = false;
};

}  // namespace

void AppendingJob::Encoded::write(std::span<const ScoredPosition> positions, const SearchCost& cost,
                                  const PositionFormat& format, Compression compression, ByteWriter& result) {
    const auto encoder = format.encoder();
    std::uint64_t written = 0;
    std::string bytes;
    for (const ScoredPosition& scored : positions) written += scored.has_score && encoder->add(scored, bytes) ? 1 : 0;
    encoder->flush(bytes);
    result.write(written);
    result.write(cost);
    result.write_list(compressed(std::move(bytes), compression));
}

AppendingJob::Encoded AppendingJob::Encoded::read(const Bytes& result) {
    ByteReader reader(result);
    Encoded encoded{reader.read<std::uint64_t>(), reader.read<SearchCost>(), {}};
    reader.read_list(encoded.bytes);
    return encoded;
}

TensorFile AppendingJob::write_state() const {
    TensorFile state;
    state.metadata["state.file_size"] = std::to_string(end_.size);
    state.add("state.newest_bytes", Shape{end_.newest_bytes.size()}, std::as_bytes(std::span(end_.newest_bytes)));
    return state;
}

AppendingJob::FileEnd AppendingJob::FileEnd::of(const TensorFile& state) {
    const Bytes& bytes = *state.at("state.newest_bytes").bytes;
    return {state.count("state.file_size"), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

std::optional<TensorFile> stored_state(const fs::path& file, std::string_view writer) {
    const fs::path path = checkpoint_beside(file);
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return std::nullopt;
    if (TensorFile::is_library_file(path)) {
        TensorFile state = TensorFile::load(path);
        if (state.metadata.contains("state.file_size")) return state;
    }
    fail("{} is in the way, and is not {}'s checkpoint; give another --out", quote(path.string()), writer);
}

std::unique_ptr<JobStore> open_appending_store(AppendingJob& job, const PlayerSpec& player, const JobOptions& options) {
    return std::make_unique<AppendingStore>(job, player, options);
}

int workers_on_all_ranks(Cluster* cluster, int threads) {
    const int own = ThreadExecutor(threads_in(cluster, threads)).workers();
    if (cluster == nullptr) return own;
    int total = 0;
    for (ByteReader& rank : cluster->gather([&](ByteWriter& out) { out.write(own); })) total += rank.read<int>();
    return total;
}

}  // namespace chessrl
