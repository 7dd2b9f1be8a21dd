// The methods of the collections that take a block. Each walks a snapshot, so the block may change
// the collection.

#include "compiled/block.hpp"
#include "compiled/startup.hpp"
#include "values/collection.hpp"
#include "values/index_set.hpp"

namespace miniobjc::runtime {
namespace {

void requireBlock(id self, SEL cmd, id block) {
    MethodCall{self, cmd}.requireObject(block, "block");
    MethodCall{self, cmd}.requireInstance(block, NSBlockClass);
}

/// Calls `visit(index, &stop)` for each index below `count`, until it sets `stop`.
template <class Visitor>
void untilStopped(NSUInteger count, Visitor visit) {
    BOOL stop = NO;
    for (NSUInteger index = 0; index < count && !stop; ++index) {
        visit(index, &stop);
    }
}

std::vector<NSUInteger> indexesPassing(id array, id test, NSUInteger limit) {
    const Elements elements = elementsOf(array);
    std::vector<NSUInteger> passed;
    untilStopped(elements.size(), [&](NSUInteger index, BOOL* stop) {
        if (callBlock<BOOL>(test, toId(elements[index]), index, stop)) {
            passed.push_back(index);
            *stop = *stop || passed.size() == limit;
        }
    });
    return passed;
}

Elements sortedUsingComparator(id array, id comparator) {
    return sorted(elementsOf(array),
                  [&](id one, id other) { return callBlock<NSInteger>(comparator, one, other); });
}

void addArrayMethods() {
    BuiltinClass(NSArrayClass, "Blocks")
        .method("enumerateObjectsUsingBlock:",
                [](id self, SEL cmd, id block) {
                    requireBlock(self, cmd, block);
                    const Elements elements = elementsOf(self);
                    untilStopped(elements.size(), [&](NSUInteger index, BOOL* stop) {
                        callBlock(block, toId(elements[index]), index, stop);
                    });
                })
        .method("indexOfObjectPassingTest:",
                [](id self, SEL cmd, id test) -> NSUInteger {
                    requireBlock(self, cmd, test);
                    const std::vector<NSUInteger> passed = indexesPassing(self, test, 1);
                    return passed.empty() ? NSUInteger{NSNotFound} : passed.front();
                })
        .method("indexesOfObjectsPassingTest:",
                [](id self, SEL cmd, id test) {
                    requireBlock(self, cmd, test);
                    return autoreleased(makeIndexSet(indexesPassing(self, test, countOf(self))));
                })
        .method("sortedArrayUsingComparator:", [](id self, SEL cmd, id comparator) {
            requireBlock(self, cmd, comparator);
            return autoreleased(
                makeCollection(NSArrayClass, sortedUsingComparator(self, comparator)));
        });

    BuiltinClass(NSMutableArrayClass, "Blocks")
        .method("sortUsingComparator:", [](id self, SEL cmd, id comparator) {
            requireBlock(self, cmd, comparator);
            NSUInteger index = 0;
            for (const Ref<Object>& element : sortedUsingComparator(self, comparator)) {
                sendMessage(self, "replaceObjectAtIndex:withObject:"_sel, index++, toId(element));
            }
        });
}

}  // namespace

void installBlockMethods() {
    addArrayMethods();

    BuiltinClass(NSSetClass, "Blocks")
        .method("enumerateObjectsUsingBlock:", [](id self, SEL cmd, id block) {
            requireBlock(self, cmd, block);
            const Elements elements = elementsOf(self);
            untilStopped(elements.size(), [&](NSUInteger index, BOOL* stop) {
                callBlock(block, toId(elements[index]), stop);
            });
        });

    BuiltinClass(NSDictionaryClass, "Blocks")
        .method("enumerateKeysAndObjectsUsingBlock:", [](id self, SEL cmd, id block) {
            requireBlock(self, cmd, block);
            const Elements keys = elementsOf(self);
            const Elements values = valuesOf(self, keys);
            untilStopped(keys.size(), [&](NSUInteger index, BOOL* stop) {
                callBlock(block, toId(keys[index]), toId(values[index]), stop);
            });
        });

    // Not by indexesOf: a set may be one vast range, of which the block wants the first few.
    BuiltinClass(NSIndexSetClass, "Blocks")
        .method("enumerateIndexesUsingBlock:", [](id self, SEL cmd, id block) {
            requireBlock(self, cmd, block);
            const Ref<Object> snapshot = copyOf(self);
            id indexes = toId(snapshot);
            auto index = sendMessage<NSUInteger>(indexes, "firstIndex"_sel);
            untilStopped(countOf(indexes), [&](NSUInteger /*position*/, BOOL* stop) {
                callBlock(block, index, stop);
                index = sendMessage<NSUInteger>(indexes, "indexGreaterThanIndex:"_sel, index);
            });
        });
}

}  // namespace miniobjc::runtime
