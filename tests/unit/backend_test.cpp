#include "support.hpp"

namespace chessrl::test {

TEST(CpuBackend, MultiplyAddIsFusedOnEveryPath) {
    // (1 + 2^-12)^2 needs 25 bits, so only a fused operation leaves the last one.
    const std::vector a(35, 1 + 0x1p-12F);
    for (const Simd simd : supported_simd()) {
        std::vector out(a.size(), -(1 + 0x1p-11F));
        make_cpu_backend(simd)->multiply(a.data(), a.data(), out.data(), true, a.size());
        EXPECT_THAT(out, testing::Each(0x1p-24F)) << name(simd);
    }
}

TEST(CpuBackend, ProductsAreRightAndAlikeOnAllPathsAndThreads) {
    Random random(1);
    ThreadExecutor threads(3);
    const auto scalar = make_cpu_backend(Simd::scalar);
    const std::vector<std::size_t> sizes{1, 2, 7, 16, 48, 65, 128, 401};
    for (int trial = 0; trial < 120; ++trial) {
        MatrixProduct p{.m = random.pick(sizes), .n = random.pick(sizes), .k = random.pick(sizes)};
        if (p.m * p.n * p.k > 8'000'000) continue;
        const auto a = random_floats(p.m * p.k, random);
        const auto b = random_floats(p.k * p.n, random);
        const auto bias = random_floats(p.n, random);
        const auto start = random_floats(p.m * p.n, random);
        p = {p.m,
             p.n,
             p.k,
             a.data(),
             trial % 2 == 0,
             b.data(),
             trial / 2 % 2 == 0,
             nullptr,
             trial % 3 == 0,
             trial % 3 == 1 ? bias.data() : nullptr};
        const auto run = [&](Backend& backend) {
            std::vector<float> c = start;
            p.c = c.data();
            backend.product(p);
            return c;
        };
        const std::vector<float> reference = run(*scalar);
        for (std::size_t at = 0; at < reference.size(); ++at) {
            const std::size_t i = at / p.n;
            const std::size_t j = at % p.n;
            double exact = p.accumulate ? start[at] : 0;
            if (p.bias != nullptr) exact += bias[j];
            for (std::size_t k = 0; k < p.k; ++k)
                exact += static_cast<double>(a[p.transpose_a ? k * p.m + i : i * p.k + k]) *
                         b[p.transpose_b ? j * p.k + k : k * p.n + j];
            ASSERT_NEAR(reference[at], exact, 1e-4) << "trial " << trial;
        }
        for (const Simd simd : supported_simd())
            ASSERT_TRUE(run(*make_cpu_backend(simd, &threads)) == reference) << name(simd) << ", trial " << trial;
    }
}

TEST(CpuBackend, SumsAreCompensated) {
    const std::vector terms(1'000'003, 0.1F);
    float total = 0;
    cpu_backend().sum(terms.data(), &total, terms.size());
    EXPECT_FLOAT_EQ(total, 100'000.3F);
}

}  // namespace chessrl::test
