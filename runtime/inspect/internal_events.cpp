#include "inspect/internal_events.hpp"

#include <algorithm>
#include <set>

#include <objc/objc-internal.h>

#include "core/classes/selector.hpp"
#include "core/lifetime/root_class.hpp"

namespace miniobjc::runtime {
namespace {

/// The messages that a student expects the runtime to send.
bool isPartOfTheStory(SEL selector) {
    static const auto& names = *new std::set<std::string_view>{"alloc",
                                                               "allocWithZone:",
                                                               "new",
                                                               "init",
                                                               "dealloc",
                                                               "retain",
                                                               "release",
                                                               "autorelease",
                                                               "respondsToSelector:",
                                                               "resolveInstanceMethod:",
                                                               "resolveClassMethod:",
                                                               "forwardingTargetForSelector:",
                                                               "methodSignatureForSelector:",
                                                               "forwardInvocation:",
                                                               "doesNotRecognizeSelector:"};
    return names.contains(nameOf(selector));
}

/// NSLog and observe are, unlike objc_retain and objc_storeWeak.
bool isLibraryFunction(std::string_view symbol) {
    const auto has = [&](std::string_view part) { return symbol.find(part) != symbol.npos; };
    return symbol.starts_with("NS") || has("observe") || has("Observation") || has("KeyPath");
}

}  // namespace

bool InternalEvents::isBuiltin(Class cls) const {
    cls = cls->data()->nonMetaClass;
    return cls->hasAny(ClassFlag::Builtin) || sources_.isRuntime(cls);
}

/// A string, an array, KVO's bookkeeping: the runtime's own things, until the user handles them.
bool InternalEvents::isLibraryObject(id object) const {
    Class cls = realClass(object);
    return cls != Nil && cls->data()->nonMetaClass != &NSObjectClass && isBuiltin(cls) &&
           !handledByUser_.contains(disguise(object));
}

/// Whether the user's last call into the runtime was to Foundation's part of it.
bool InternalEvents::isInLibrary(const OpenSend* within, const CallStack& stack) const {
    if (within != nullptr && sources_.isRuntime(within->method) &&
        (within->isInternal || !isPartOfTheStory(within->selector))) {
        return true;
    }
    const auto user = std::find_if(stack.begin(), stack.end(), [&](const Frame& frame) {
        return !sources_.isRuntime(frame.function);
    });
    return user != stack.begin() && isLibraryFunction(sources_.symbolAt(user[-1].function));
}

bool InternalEvents::includesSend(const TraceEvent& event, const OpenSend* within,
                                  const CallStack& stack, const void* method) const {
    const Frame* sender = OpenSends::senderIn(stack);
    if (sender != nullptr && !sources_.isRuntime(sender->function)) {
        return false;
    }
    // The resolver is worth showing when a send has failed, not when someone merely asks.
    const bool isIdleResolver = (event.selector == "resolveInstanceMethod:"_sel ||
                                 event.selector == "resolveClassMethod:"_sel) &&
                                (within == nullptr || within->method != nullptr);
    return isLibraryObject(event.object) ||
           (sources_.isRuntime(method) && (!isPartOfTheStory(event.selector) || isIdleResolver));
}

bool InternalEvents::includes(const TraceEvent& event, const OpenSend* within,
                              const CallStack& stack, const void* method) {
    const bool isSystemAssociation = (event.number & _OBJC_ASSOCIATION_SYSTEM_OBJECT) != 0;
    // Not a mere retain: ARC does that to every argument.
    const bool takesHold = event.kind == Trace::TakenBack || event.kind == Trace::WeakRegistered ||
                           (event.kind == Trace::AssociationSet && !isSystemAssociation);
    if (takesHold && isLibraryObject(event.object) && !isInLibrary(within, stack)) {
        handledByUser_.insert(disguise(event.object));
    }
    const bool isAboutLibrary = isLibraryObject(event.object);
    switch (event.kind) {
        case Trace::Send:
            return includesSend(event, within, stack, method);
        case Trace::Initialize:
            return isBuiltin(event.cls);
        case Trace::CacheHit:
        case Trace::CacheMiss:
        case Trace::MethodAbsent:
        case Trace::MethodFound:
        case Trace::CacheFilled:
        case Trace::CacheGrown:
        case Trace::Resolve:
            if (within == nullptr || OpenSends::senderIn(stack) == nullptr) {
                return isInLibrary(within, stack);  // No send, but a question about a class.
            }
            return within->isInternal ||
                   (event.selector != nullptr && event.selector != within->selector);
        case Trace::WeakRegistered:
            if (isAboutLibrary || isInLibrary(within, stack)) {
                weakVariables_.insert(disguise(event.address));
                return true;
            }
            weakVariables_.erase(disguise(event.address));
            return false;
        case Trace::WeakUnregistered:
        case Trace::WeakZeroed:
            return isAboutLibrary || weakVariables_.contains(disguise(event.address));
        case Trace::Retained:
        case Trace::Released:
        case Trace::SendToNil:
        case Trace::PoolPushed:
        case Trace::PoolPopped:
        case Trace::Autoreleased:
        case Trace::TakenBack:
            return isAboutLibrary || isInLibrary(within, stack);
        case Trace::AssociationSet:
        case Trace::AssociationRemoved:
            return isAboutLibrary || isSystemAssociation;
        case Trace::Freed:
            handledByUser_.erase(disguise(event.object));
            return isAboutLibrary;
        case Trace::Notify:
            return false;
        default:
            return isAboutLibrary;
    }
}

}  // namespace miniobjc::runtime
