#pragma once

#include <chessrl/core/detail/bytes.hpp>
#include <chessrl/core/detail/shape.hpp>

#include <filesystem>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>

namespace chessrl {

/// A tensor as it lies in a file. Copies share the bytes.
struct StoredTensor {
    /// As safetensors names it: "F32", "U32" or "U8".
    std::string type;
    Shape shape;
    std::shared_ptr<const Bytes> bytes;
};

/// The contents of a `.safetensors` file with this library's format version and checksum.
struct TensorFile {
    static constexpr int format_version = 3;

    std::map<std::string, std::string> metadata;
    std::map<std::string, StoredTensor> tensors;

    /// How the file was laid out, if it was read from one.
    struct Layout;
    std::shared_ptr<const Layout> layout{};

    /// Whether a file starts as those of this library do. It may still be damaged.
    static bool is_library_file(const std::filesystem::path& path);

    /// Throws if the stream, which must be able to seek, is truncated, damaged, foreign or from a newer version.
    static TensorFile read(std::istream& in);
    /// Errors name the path.
    static TensorFile load(const std::filesystem::path& path);
    /// Writes today's format. Equal contents give equal bytes.
    void write(std::ostream& out) const;
    /// The bytes that it was read from, whatever their format, unless it has changed since. Then it is as `write`.
    void write_as_read(std::ostream& out) const;
    /// A hash of the metadata and the tensors, which does not depend on how a file spells or orders them.
    [[nodiscard]] std::uint64_t checksum() const;

    template <class T>
    void add(const std::string& name, const Shape& shape, std::span<const T> values) {
        const auto raw = std::as_bytes(values);
        add(name, {type_name<T>(), shape, std::make_shared<Bytes>(raw.begin(), raw.end())});
    }
    void add(const std::string& name, StoredTensor tensor);

    /// Adds all that another file holds, under names with this prefix. `part` gives it back.
    void add_part(std::string_view prefix, const TensorFile& other) {
        for (const auto& [key, text] : other.metadata) metadata[std::string(prefix) + key] = text;
        for (const auto& [name, tensor] : other.tensors) add(std::string(prefix) + name, tensor);
    }
    [[nodiscard]] TensorFile part(std::string_view prefix) const {
        const auto under_prefix = [&](auto entries) {
            decltype(entries) found;
            for (auto& [name, value] : entries) {
                if (name.starts_with(prefix)) found.emplace(name.substr(prefix.size()), std::move(value));
            }
            return found;
        };
        return {under_prefix(metadata), under_prefix(tensors)};
    }

    /// Throws if the tensor is missing or has another type or shape.
    template <class T>
    [[nodiscard]] std::vector<T> get(const std::string& name, const Shape& shape) const {
        const Bytes& raw = *expect(name, type_name<T>(), shape).bytes;
        std::vector<T> values(shape.size());
        if (!raw.empty()) std::memcpy(values.data(), raw.data(), raw.size());
        return values;
    }

    /// Throws if a float tensor holds an infinity or a NaN.
    void check_finite() const;

    /// These throw if the entry is missing.
    [[nodiscard]] const StoredTensor& at(const std::string& name) const;
    [[nodiscard]] const std::string& text(const std::string& key) const;
    [[nodiscard]] std::uint64_t count(const std::string& key) const;

private:
    template <class T>
    static const char* type_name() {
        static_assert(std::is_same_v<T, float> || std::is_same_v<T, std::uint32_t> || std::is_same_v<T, std::byte>);
        if constexpr (std::is_same_v<T, float>) return "F32";
        return sizeof(T) == 4 ? "U32" : "U8";
    }

    [[nodiscard]] const StoredTensor& expect(const std::string& name, std::string_view type, const Shape& shape) const;
};

}  // namespace chessrl
