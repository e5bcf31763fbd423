#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/random.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <istream>
#include <ostream>

#include "core/json.hpp"

namespace chessrl {

struct TensorFile::Layout {
    std::string header;
    /// The tensors' names, in the order of their bytes.
    std::vector<std::string> order;
    /// Of the contents when they were read.
    std::uint64_t checksum = 0;
};

namespace {

static_assert(std::endian::native == std::endian::little, "tensors are stored as they lie in memory");

constexpr std::string_view format_name = "libchessrl";
constexpr std::size_t max_header_bytes = 16 << 20;

std::string checksum_text(std::uint64_t sum) { return fmt::format("{:016x}", sum); }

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

/// The header that this library writes, padded so that the tensors are aligned.
std::string header_text(const TensorFile& file, std::uint64_t version, const std::string& checksum) {
    Json header;
    Json& about = header["__metadata__"] = file.metadata;
    about["format"] = format_name;
    about["format_version"] = std::to_string(version);
    about["checksum"] = checksum;
    std::size_t offset = 0;
    for (const auto& [name, tensor] : file.tensors) {
        const auto sizes = tensor.shape.sizes();
        header[name] = {{"dtype", tensor.type},
                        {"shape", std::vector(sizes.begin(), sizes.end())},
                        {"data_offsets", {offset, offset + tensor.bytes->size()}}};
        offset += tensor.bytes->size();
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    return text;
}

/// Format 1 summed the header's text, with zeros for the checksum, and then the tensors. If another program has saved
/// the file again, the text that was summed is the one that we would write.
bool passes_format_1(const TensorFile& file, std::string header, const std::string& stated) {
    const std::string zeros = checksum_text(0);
    if (const std::size_t at = header.find(stated); at != std::string::npos) header.replace(at, stated.size(), zeros);
    return std::ranges::any_of(std::array{header, header_text(file, 1, zeros)}, [&](const std::string& text) {
        std::uint64_t sum = fold(0, std::as_bytes(std::span(text)));
        for (const auto& [name, tensor] : file.tensors) sum = fold(sum, *tensor.bytes);
        return checksum_text(sum) == stated;
    });
}

std::size_t element_size(std::string_view type) {
    if (type == "F32" || type == "U32") return 4;
    if (type == "U8") return 1;
    fail("unknown tensor type {}", quote(type));
}

void read_exactly(std::istream& in, void* to, std::size_t size) {
    if (!in.read(static_cast<char*>(to), static_cast<std::streamsize>(size))) fail("the file is truncated");
}

/// Takes the entries that describe the file itself out of the metadata. Returns the version and the checksum.
std::pair<std::uint64_t, std::string> read_metadata(const Json& header, TensorFile& file) {
    const Json metadata = header.value("__metadata__", Json::object());
    if (!metadata.is_object() || metadata.value("format", "") != format_name) fail("not a libchessrl file");
    file.metadata = metadata.get<std::map<std::string, std::string>>();
    const auto version = parse_unsigned(file.metadata["format_version"]);
    if (!version || *version == 0) fail("the file is damaged: it has no format version");
    if (*version > TensorFile::format_version) {
        fail("the file has format version {}, and needs a newer libchessrl: this one reads up to {}", *version,
             TensorFile::format_version);
    }
    std::string checksum = file.metadata["checksum"];
    for (const char* key : {"format", "format_version", "checksum"}) file.metadata.erase(key);
    return {*version, checksum};
}

/// Reads the tensors, which must cover the `available` bytes without a gap. Returns their names in that order. Nothing
/// is allocated before its size is known to fit.
std::vector<std::string> read_tensors(std::istream& in, const Json& header, std::size_t available, TensorFile& file) {
    std::multimap<std::array<std::size_t, 2>, std::string> by_place;
    for (const auto& entry : header.items()) {
        if (entry.key() == "__metadata__") continue;
        const auto sizes = entry.value().at("shape").get<std::vector<std::size_t>>();
        const StoredTensor& tensor =
            file.tensors[entry.key()] = {entry.value().at("dtype").get<std::string>(), Shape(sizes), nullptr};
        std::size_t size = element_size(tensor.type);
        for (const std::size_t extent : sizes) {
            if (__builtin_mul_overflow(size, extent, &size) || extent > UINT32_MAX)
                fail("the file is damaged: a shape is too large");
        }
        if (size > available) fail("the file is truncated");
        const auto place = entry.value().at("data_offsets").get<std::array<std::size_t, 2>>();
        if (place[1] < place[0] || place[1] - place[0] != size)
            fail("the file is damaged: the offsets of {} do not fit its shape", quote(entry.key()));
        by_place.emplace(place, entry.key());
    }
    std::vector<std::string> order;
    std::size_t offset = 0;
    for (const auto& [place, name] : by_place) {
        if (place[0] != offset) fail("the file is damaged: its tensors overlap or leave a gap");
        if (place[1] > available) fail("the file is truncated");
        auto bytes = std::make_shared<Bytes>(place[1] - place[0]);
        read_exactly(in, bytes->data(), bytes->size());
        file.tensors[name].bytes = std::move(bytes);
        order.push_back(name);
        offset = place[1];
    }
    if (offset != available) fail("the file is damaged: there are bytes after its last tensor");
    return order;
}

void write_header(std::ostream& out, const std::string& text) {
    const std::uint64_t size = text.size();
    out.write(reinterpret_cast<const char*>(&size), sizeof size) << text;
}

void write_tensor(std::ostream& out, const StoredTensor& tensor) {
    out.write(reinterpret_cast<const char*>(tensor.bytes->data()), std::ssize(*tensor.bytes));
}

}  // namespace

bool TensorFile::is_library_file(const std::filesystem::path& path) {
    const std::string start = read_start(path, sizeof(std::uint64_t) + 1);
    if (!start.ends_with(std::string_view("\0\0\0\0{", 5))) return false;
    std::uint32_t header_size = 0;
    std::memcpy(&header_size, start.data(), sizeof header_size);
    const std::string header = read_start(path, start.size() + std::min<std::size_t>(header_size, max_header_bytes));
    return header.find(fmt::format("\"{}\"", format_name)) != std::string::npos;
}

std::uint64_t TensorFile::checksum() const {
    std::uint64_t sum = 0;
    // Each part goes in after its length, so that no bytes can move from one to the next unnoticed.
    const auto add = [&](const auto& part) {
        const auto bytes = std::as_bytes(std::span(part));
        sum = fold(Random(sum ^ bytes.size()).next(), bytes);
    };
    for (const auto& [key, value] : metadata) {
        add(key);
        add(value);
    }
    for (const auto& [name, tensor] : tensors) {
        add(name);
        add(tensor.type);
        add(std::vector<std::uint64_t>(tensor.shape.sizes().begin(), tensor.shape.sizes().end()));
        add(*tensor.bytes);
    }
    return sum;
}

TensorFile TensorFile::read(std::istream& in) {
    const std::streamoff start = in.tellg();
    const std::streamoff end = in.seekg(0, std::ios::end).tellg();
    if (start < 0 || end < 0 || !in.seekg(start)) fail("not a regular file");
    if (end == start) fail("the file is empty");

    std::uint64_t header_size = 0;
    read_exactly(in, &header_size, sizeof header_size);
    if (header_size > max_header_bytes || (in.peek() != '{' && !in.eof())) fail("not a safetensors file");
    Layout layout{std::string(header_size, ' '), {}};
    read_exactly(in, layout.header.data(), header_size);
    if (layout.header.find('\0') != std::string::npos) fail("the header is damaged");

    TensorFile file;
    try {
        const Json header = in_context("the header is damaged", [&] { return parse_json(layout.header); });
        const auto [version, stated] = read_metadata(header, file);
        layout.order = read_tensors(in, header, end - start - sizeof header_size - header_size, file);
        layout.checksum = file.checksum();
        if (version == 1 ? !passes_format_1(file, layout.header, stated) : checksum_text(layout.checksum) != stated)
            fail("the file is damaged: its checksum is wrong");
    } catch (const Json::exception&) {
        fail("the header is damaged");
    }
    file.layout = std::make_shared<Layout>(std::move(layout));
    return file;
}

TensorFile TensorFile::load(const std::filesystem::path& path) {
    std::ifstream in = open_for_reading(path);
    return in_context("cannot load " + quote(path.string()), [&] { return read(in); });
}

void TensorFile::write(std::ostream& out) const {
    write_header(out, header_text(*this, format_version, checksum_text(checksum())));
    for (const auto& [name, tensor] : tensors) write_tensor(out, tensor);
}

void TensorFile::write_as_read(std::ostream& out) const {
    if (!layout || layout->checksum != checksum()) return write(out);
    write_header(out, layout->header);
    for (const std::string& name : layout->order) write_tensor(out, tensors.at(name));
}

void TensorFile::add(const std::string& name, StoredTensor tensor) {
    if (tensor.bytes->size() != tensor.shape.size() * element_size(tensor.type)) {
        fail("the values of {} do not fit the shape {}", quote(name), tensor.shape.text());
    }
    tensors[name] = std::move(tensor);
}

void TensorFile::check_finite() const {
    for (const auto& [name, tensor] : tensors) {
        if (tensor.type != "F32") continue;
        if (!std::ranges::all_of(get<float>(name, tensor.shape), [](float x) { return std::isfinite(x); }))
            fail("the tensor {} is not finite", quote(name));
    }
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
