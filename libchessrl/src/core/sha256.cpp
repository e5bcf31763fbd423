#include <openssl/evp.h>

#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/core/error.hpp>

#include <array>

namespace chessrl {
namespace {

void check_openssl(int status) {
    if (status != 1) fail("OpenSSL could not compute SHA-256");
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    check_openssl(context_ ? EVP_DigestInit(context_.get(), EVP_sha256()) : 0);
}

void Sha256::add(std::string_view bytes) {
    check_openssl(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
}

std::string Sha256::finish() {
    std::array<unsigned char, 32> digest{};
    check_openssl(EVP_DigestFinal(context_.get(), digest.data(), nullptr));
    std::string hex;
    for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
    return hex;
}

std::string sha256(std::string_view bytes) {
    Sha256 hash;
    hash.add(bytes);
    return hash.finish();
}

std::string sha256_of_file(const std::filesystem::path& path) {
    Sha256 hash;
    std::ifstream in = open_for_reading(path);
    std::string block(1 << 16, '\0');
    while (in.read(block.data(), std::ssize(block)).gcount() > 0)
        hash.add(std::string_view(block).substr(0, in.gcount()));
    return hash.finish();
}

}  // namespace chessrl
