// Prints a name and a number of bytes on each line. All but the first are what malloc has in use,
// so they include its own headers and rounding.
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <optional>

#include <miniobjc/allocator.hpp>

#include "specimens.hpp"

namespace {

std::size_t lastRequest = 0;

double bytesInUse() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void report(const char* name, double bytes) {
    std::printf("%s %.0f\n", name, bytes);
}

/// `add` fills a Holder for an object. Neither of those two is counted.
template <class Holder, class Add>
void reportEach(const char* name, Add add) {
    constexpr int count = 10'000;
    const std::vector<Ref<Item>> items = makeItems(count);
    std::vector<std::optional<Holder>> holders(count);
    const double before = bytesInUse();
    for (int index = 0; index < count; ++index) {
        add(holders[index], items[index]);
    }
    report(name, (bytesInUse() - before) / count);
}

void reportSpike() {
    const double before = bytesInUse();
    {
        const Ref<Item> value = make<Item>();
        const std::vector<Ref<Item>> items = makeItems(1'000'000);
        const std::vector<Weak<Item>> references(items.begin(), items.end());
        for (const Ref<Item>& item : items) {
            associate(item, &value, value);
        }
        report("size-spike-peak", bytesInUse() - before);
    }
    report("size-spike-after", bytesInUse() - before);
}

}  // namespace

int main() {
    setInstanceAllocator({[](std::size_t size, std::size_t alignment, void* /*context*/) {
                              lastRequest = size;
                              return std::aligned_alloc(alignment, size);
                          },
                          [](void* memory, void* /*context*/) { std::free(memory); }});
    const Ref<Object> empty = make<Object>();
    report("size-object", static_cast<double>(lastRequest));

    reportSpike();
    reportEach<Ref<Object>>("size-object-heap", [](auto& ref, auto&) { ref = make<Object>(); });
    reportEach<WarmClass>("size-class", [](auto& cls, auto&) { cls.emplace(); });
    const Ref<Item> one = make<Item>();
    reportEach<int>("size-association", [&](auto&, auto& item) { associate(item, &one, one); });
    reportEach<int>("size-association-more", [&](auto& key, auto&) { associate(one, &key, one); });
    reportEach<Weak<Item>>("size-weak", [](auto& weak, auto& item) { weak.emplace(item); });
    reportEach<Weak<Item>>("size-weak-more", [&](auto& weak, auto&) { weak.emplace(one); });
    reportEach<Observation>("size-observation", [](auto& observation, auto& item) {
        observation = observe<int>(item, "value", [] {});
    });
    reportEach<Observation>("size-observation-more", [&](auto& observation, auto&) {
        observation = observe<int>(one, "value", [] {});
    });
    objc_removeAssociatedObjects(toId(one));  // It holds itself.
}
