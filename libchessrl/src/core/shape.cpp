#include <chessrl/core/detail/shape.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

namespace chessrl {

std::string Shape::text() const {
    std::vector<std::string> parts;
    for (const std::size_t size : sizes()) parts.push_back(std::to_string(size));
    return fmt::format("[{}]", join(parts, ", "));
}

void Shape::refuse_rank(std::size_t rank) { fail("a tensor has at most {} dimensions, not {}", max_rank, rank); }

}  // namespace chessrl
