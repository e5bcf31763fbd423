#include <openssl/sha.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/sha256.hpp>

#include <array>

namespace chessrl {

std::string sha256(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) == nullptr) {
        fail("OpenSSL could not compute SHA-256");
    }
    std::string hex;
    for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
    return hex;
}

}  // namespace chessrl
