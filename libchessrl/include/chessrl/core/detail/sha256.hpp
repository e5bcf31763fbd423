#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

// Part of `chessrl::chessrl`, not of the engine.

struct evp_md_ctx_st;

namespace chessrl {

/// The hash of bytes that come in parts.
class Sha256 {
public:
    Sha256();

    void add(std::string_view bytes);
    /// In hexadecimal. Nothing may be added afterwards.
    std::string finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

/// In hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const std::filesystem::path& path);

}  // namespace chessrl
