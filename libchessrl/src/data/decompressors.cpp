// gzip and zstd, each by its makers' library. libarchive would skip gzip's checksum, and refuse zstd's long windows.

#include <zlib.h>
#include <zstd.h>

#include <new>

#include "data/byte_source.hpp"

namespace chessrl {
namespace {

class GzipDecoder final : public ByteSource {
public:
    explicit GzipDecoder(ByteSourcePtr packed) : packed_(std::move(packed)) {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
    }
    GzipDecoder(const GzipDecoder&) = delete;
    GzipDecoder& operator=(const GzipDecoder&) = delete;
    ~GzipDecoder() override { inflateEnd(&stream_); }

private:
    std::size_t produce(char* to, std::size_t room) override {
        stream_.next_out = reinterpret_cast<Bytef*>(to);
        stream_.avail_out = static_cast<uInt>(room);
        while (stream_.avail_out == room && (in_member_ || start_member())) {
            const std::string_view input = packed_->peek();
            stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
            stream_.avail_in = static_cast<uInt>(input.size());
            const int status = inflate(&stream_, Z_NO_FLUSH);
            packed_->skip(input.size() - stream_.avail_in);
            if (status != Z_OK && status != Z_STREAM_END)
                fail_as_damaged(std::string("gzip: ") + (stream_.msg != nullptr ? stream_.msg : "it ends too early"));
            in_member_ = status == Z_OK;
        }
        return room - stream_.avail_out;
    }

    /// Whether another member follows. As for gzip itself, zeros may pad the end of the file.
    bool start_member() {
        if (packed_->peek(2).starts_with("\x1F\x8B")) return inflateReset(&stream_) == Z_OK;
        for (std::string_view rest; !(rest = packed_->peek()).empty(); packed_->skip(rest.size())) {
            if (rest.find_first_not_of('\0') != std::string_view::npos)
                fail_as_damaged("gzip: stray bytes follow the compressed data");
        }
        return false;
    }

    ByteSourcePtr packed_;
    z_stream stream_{};
    bool in_member_ = true;
};

class ZstdDecoder final : public ByteSource {
public:
    explicit ZstdDecoder(ByteSourcePtr packed) : packed_(std::move(packed)) {
        if (!stream_) throw std::bad_alloc();
        constexpr int longest_window_log = 31;  // `zstd --long=31`
        ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax, longest_window_log);
    }

private:
    std::size_t produce(char* to, std::size_t room) override {
        ZSTD_outBuffer output{to, room, 0};
        while (output.pos == 0) {
            const std::string_view bytes = packed_->peek();
            if (bytes.empty() && !in_frame_) break;
            ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
            const std::size_t status = ZSTD_decompressStream(stream_.get(), &output, &input);
            packed_->skip(input.pos);
            if (ZSTD_isError(status) != 0) fail_as_damaged(std::string("zstd: ") + ZSTD_getErrorName(status));
            in_frame_ = status != 0;
            if (in_frame_ && bytes.empty() && output.pos == 0) fail_as_damaged("zstd: it ends too early");
        }
        return output.pos;
    }

    ByteSourcePtr packed_;
    std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    bool in_frame_ = true;
};

}  // namespace

ByteSourcePtr gzip_decoder(ByteSourcePtr packed) { return std::make_unique<GzipDecoder>(std::move(packed)); }

ByteSourcePtr zstd_decoder(ByteSourcePtr packed) { return std::make_unique<ZstdDecoder>(std::move(packed)); }

}  // namespace chessrl
