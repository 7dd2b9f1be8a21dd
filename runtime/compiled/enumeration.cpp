// What a for-in loop calls when it finds that its collection has changed.
#include <atomic>

#include <objc/objc-arc.h>

#include "core/base/chain_hook.hpp"
#include "core/base/errors.hpp"

using namespace miniobjc::runtime;

namespace {

constinit std::atomic<void (*)(id)> mutationHandler{nullptr};

}  // namespace

void objc_enumerationMutation(id collection) {
    if (const auto handler = mutationHandler.load()) {
        handler(collection);
        return;
    }
    // As Foundation's handler does. The loop cannot go on, whatever an error handler may wish.
    const std::string text =
        fmt::format("*** Collection <{}: {}> was mutated while being enumerated.",
                    object_getClassName(collection), static_cast<void*>(collection));
    report({miniobjc::ErrorKind::MutatedCollection, text});
    fatalLine(text);
}

void objc_setEnumerationMutationHandler(void (*handler)(id collection)) {
    replaceHandler(__func__, mutationHandler, handler);
}
