// One big table behind one lock would make all threads queue. A StripedMap is 64 small ones, and an
// address picks its stripe, so threads that work on unrelated objects rarely meet.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace miniobjc::runtime {

template <class Stripe>
class StripedMap {
public:
    Stripe& operator[](const void* address) noexcept {
        const auto bits = reinterpret_cast<std::uintptr_t>(address);
        // Allocations are multiples of 16, so the lowest bits tell nothing.
        return stripes_[((bits >> 4) ^ (bits >> 10)) % stripeCount].stripe;
    }

    template <class Visit>
    void forEach(const Visit& visit) {
        for (OwnCacheLine& line : stripes_) {
            visit(line.stripe);
        }
    }

private:
    static constexpr std::size_t stripeCount = 64;

    struct alignas(64) OwnCacheLine {
        Stripe stripe;
    };

    std::array<OwnCacheLine, stripeCount> stripes_{};
};

}  // namespace miniobjc::runtime
