#include <chessrl/core/random.hpp>
#include <chessrl/models/tensor_file.hpp>

#include <algorithm>
#include <bit>
#include <istream>
#include <ostream>

#include "core/json.hpp"

namespace chessrl {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are stored as they lie in memory");

constexpr std::string_view format_name = "libchessrl";
constexpr std::string_view checksum_key = R"("checksum":")";
constexpr std::size_t checksum_digits = 16;
constexpr std::size_t max_header_bytes = 16 << 20;

/// Folds 64-bit words, the last one padded with zeros, into the running checksum.
std::uint64_t fold(std::uint64_t sum, std::span<const std::byte> bytes) {
    std::uint64_t word = 0;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        std::memcpy(&word, bytes.data(), 8);
        sum = Random(sum ^ word).next();
    }
    if (bytes.empty()) return sum;
    word = 0;
    std::memcpy(&word, bytes.data(), bytes.size());
    return Random(sum ^ word).next();
}

/// The header with its checksum filled in: over the header with zeros in that place, then each tensor by name.
std::string with_checksum(std::string header, const std::map<std::string, StoredTensor>& tensors) {
    const std::size_t key = header.find(checksum_key);
    if (key == std::string::npos) fail("the file is damaged: it has no checksum");
    const std::size_t digits = key + checksum_key.size();
    header.replace(digits, checksum_digits, checksum_digits, '0');
    std::uint64_t sum = fold(0, std::as_bytes(std::span(header)));
    for (const auto& [name, tensor] : tensors) sum = fold(sum, *tensor.bytes);
    return header.replace(digits, checksum_digits, fmt::format("{:016x}", sum));
}

std::size_t element_size(std::string_view type) {
    if (type == "F32" || type == "U32") return 4;
    if (type == "U8") return 1;
    fail("unknown tensor type {}", quote(type));
}

void read_exactly(std::istream& in, void* to, std::size_t size) {
    if (!in.read(static_cast<char*>(to), static_cast<std::streamsize>(size))) fail("the file is truncated");
}

std::map<std::string, std::string> read_metadata(const Json& header) {
    const Json metadata = header.value("__metadata__", Json::object());
    if (!metadata.is_object() || metadata.value("format", "") != format_name) fail("not a libchessrl file");
    auto entries = metadata.get<std::map<std::string, std::string>>();
    const auto version = parse_unsigned(entries["format_version"]);
    if (!version || *version == 0) fail("the file is damaged: it has no format version");
    if (*version > TensorFile::format_version) {
        fail("the file has format version {}, and needs a newer libchessrl: this one reads up to {}", *version,
             TensorFile::format_version);
    }
    for (const char* key : {"format", "format_version", "checksum"}) entries.erase(key);
    return entries;
}

/// Reads the next tensor. Nothing is allocated before its size is known to fit the `remaining` bytes.
StoredTensor read_tensor(std::istream& in, const Json& entry, std::size_t remaining) {
    const auto sizes = entry.at("shape").get<std::vector<std::size_t>>();
    StoredTensor tensor{entry.at("dtype").get<std::string>(), Shape(sizes), nullptr};
    std::size_t size = element_size(tensor.type);
    for (const std::size_t extent : sizes) {
        if (__builtin_mul_overflow(size, extent, &size) || extent > UINT32_MAX)
            fail("the file is damaged: a shape is too large");
    }
    if (size > remaining) fail("the file is truncated");
    auto bytes = std::make_shared<Bytes>(size);
    read_exactly(in, bytes->data(), size);
    tensor.bytes = std::move(bytes);
    return tensor;
}

}  // namespace

TensorFile TensorFile::read(std::istream& in) {
    const std::streamoff start = in.tellg();
    const std::streamoff end = in.seekg(0, std::ios::end).tellg();
    if (start < 0 || end < 0 || !in.seekg(start)) fail("not a regular file");
    if (end == start) fail("the file is empty");

    std::uint64_t header_size = 0;
    read_exactly(in, &header_size, sizeof header_size);
    if (header_size > max_header_bytes || (in.peek() != '{' && !in.eof())) fail("not a safetensors file");
    std::string text(header_size, ' ');
    read_exactly(in, text.data(), text.size());
    std::size_t remaining = end - start - sizeof header_size - header_size;

    TensorFile file;
    try {
        const Json header = in_context("the header is damaged", [&] { return parse_json(text); });
        file.metadata = read_metadata(header);
        // The tensors lie in the order of their names; the checksum vouches for the offsets that say so.
        for (const auto& entry : header.items()) {
            if (entry.key() == "__metadata__") continue;
            const StoredTensor& tensor = file.tensors[entry.key()] = read_tensor(in, entry.value(), remaining);
            remaining -= tensor.bytes->size();
        }
    } catch (const Json::exception&) {
        fail("the header is damaged");
    }
    if (remaining != 0 || with_checksum(text, file.tensors) != text) fail("the file is damaged: its checksum is wrong");
    return file;
}

void TensorFile::write(std::ostream& out) const {
    Json header;
    Json& about = header["__metadata__"] = metadata;
    about["format"] = format_name;
    about["format_version"] = std::to_string(format_version);
    about["checksum"] = std::string(checksum_digits, '0');
    std::size_t offset = 0;
    for (const auto& [name, tensor] : tensors) {
        const auto sizes = tensor.shape.sizes();
        header[name] = {{"dtype", tensor.type},
                        {"shape", std::vector(sizes.begin(), sizes.end())},
                        {"data_offsets", {offset, offset + tensor.bytes->size()}}};
        offset += tensor.bytes->size();
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    text = with_checksum(text, tensors);

    const std::uint64_t header_size = text.size();
    out.write(reinterpret_cast<const char*>(&header_size), sizeof header_size) << text;
    for (const auto& [name, tensor] : tensors) {
        out.write(reinterpret_cast<const char*>(tensor.bytes->data()),
                  static_cast<std::streamsize>(tensor.bytes->size()));
    }
}

void TensorFile::add(const std::string& name, StoredTensor tensor) {
    if (tensor.bytes->size() != tensor.shape.size() * element_size(tensor.type)) {
        fail("the values of {} do not fit the shape {}", quote(name), tensor.shape.text());
    }
    tensors[name] = std::move(tensor);
}

const StoredTensor& TensorFile::at(const std::string& name) const {
    if (!tensors.contains(name)) fail("the tensor {} is missing", quote(name));
    return tensors.at(name);
}

const StoredTensor& TensorFile::expect(const std::string& name, std::string_view type, const Shape& shape) const {
    const StoredTensor& tensor = at(name);
    if (tensor.type != type || tensor.shape != shape) {
        fail("the tensor {} is {} {}, and should be {} {}", quote(name), tensor.type, tensor.shape.text(), type,
             shape.text());
    }
    return tensor;
}

const std::string& TensorFile::text(const std::string& key) const {
    if (!metadata.contains(key)) fail("the metadata has no {}", quote(key));
    return metadata.at(key);
}

std::uint64_t TensorFile::count(const std::string& key) const {
    const auto value = parse_unsigned(text(key));
    if (!value) fail("the metadata's {} is not a count", quote(key));
    return *value;
}

}  // namespace chessrl
