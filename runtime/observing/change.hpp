// One change of one key, in two phases. The *will* phase notes who is watching and reads the old
// values; the *did* phase moves the watches of changed links and tells the observers.
#pragma once

#include <miniobjc/observe.hpp>

#include "observing/notification.hpp"

namespace miniobjc::runtime {

/// A callable that is only borrowed.
class Action {
public:
    template <class Function>
    Action(const Function& function) noexcept
        : function_(&function),
          call_([](const void* self) { (*static_cast<const Function*>(self))(); }) {}

    void operator()() const { call_(function_); }

private:
    const void* function_;
    void (*call_)(const void* function);
};

/// Who is to hear of a change to one key of one object.
struct Hearers {
    ObservedObject* observed = nullptr;  // Null if the object has never been observed.
    std::shared_ptr<Audience> audience;
    bool wantsPhases = false;  // Its class overrides willChange or didChange, and expects them.
};

Hearers hearersOf(id object, Key key, ChangeKind kind);

/// Both phases, around `action`. If that throws, the batch is dropped.
void change(id object, Key key, const Edit& edit, Hearers hearers, Action action);

/// The start of the did phase. It looks afresh, because a registration made since the will phase
/// has followed the old link.
void moveWatches(ObservedObject& observed, id object, Key key);

/// The change that key-value coding is announcing itself, whose setters are to stay quiet.
struct Announced {
    id object;
    Key key;

    bool is(id changing, Key changingKey) const noexcept {
        return object == changing && key == changingKey;
    }
};
inline constinit thread_local Announced announced{};

/// For key-value coding: notifies once if the key is automatic, whichever setters `action` calls.
void changeIfAutomatic(id object, Key key, const Edit& edit, Action action);

/// NSObject's own willChangeValueForKey: and its three relatives.
void willChangeValue(id self, SEL selector, id key);
void didChangeValue(id self, SEL selector, id key);
void willChangeValues(id self, SEL selector, unsigned long kind, id indexes, id key);
void didChangeValues(id self, SEL selector, unsigned long kind, id indexes, id key);

}  // namespace miniobjc::runtime
