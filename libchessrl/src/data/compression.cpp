#include <zlib.h>
#include <zstd.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/data/detail/compression.hpp>
#include <chessrl/data/input.hpp>

namespace chessrl {
namespace {

std::string gzip_member(std::string& bytes) {
    constexpr int gzip_wrapper = 16;
    constexpr int usual_memory_level = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_wrapper, usual_memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END) fail("gzip cannot compress {} bytes at once", bytes.size());
    packed.resize(stream.total_out);
    return packed;
}

std::string zstd_frame(const std::string& bytes) {
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) fail("zstd cannot compress: {}", ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

}  // namespace

Compression compression_for(const std::filesystem::path& path) {
    if (!is_named_as_packed(path)) return Compression::none;
    const std::string extension = lower_case(path.extension().string());
    if ((extension != ".gz" && extension != ".zst") || is_named_as_packed(path.stem()))
        fail("cannot write {}: the compressed files that are written are .zst and .gz", quote(path.string()));
    return extension == ".gz" ? Compression::gzip : Compression::zstd;
}

std::string compressed(std::string bytes, Compression compression) {
    if (compression == Compression::none) return bytes;
    return compression == Compression::gzip ? gzip_member(bytes) : zstd_frame(bytes);
}

}  // namespace chessrl
