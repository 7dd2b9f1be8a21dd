// GObject's associations, by quark, which is the quicker of its two kinds of key.
#include <glib-object.h>

#include <memory>

#include "harness.hpp"

namespace {

const GQuark key = g_quark_from_static_string("key");

using Owner = std::unique_ptr<GObject, decltype([](GObject* object) { g_object_unref(object); })>;

Owner makeObject() {
    return Owner(static_cast<GObject*>(g_object_new(G_TYPE_OBJECT, nullptr)));
}

void associate(GObject* host, const Owner& value) {
    g_object_set_qdata_full(host, key, g_object_ref(value.get()), g_object_unref);
}

const Measure associationGet("association-get/peer", [](State& state) {
    const Owner host = makeObject();
    const auto get = [](GObject* object) { return g_object_get_qdata(object, key); };
    associate(host.get(), makeObject());
    repeat(state, host.get(), get);
    expect(state, get(host.get()) != nullptr);
});

const Measure associationSet("association-set/peer", [](State& state) {
    const Owner host = makeObject();
    const std::array values{makeObject(), makeObject()};
    repeat(state, host.get(),
           [&, turn = 0U](GObject* object) mutable { associate(object, values[turn++ % 2]); });
});

const Measure teardown("teardown/peer", [](State& state) {
    const Owner value = makeObject();
    repeat(state, &value, [](const Owner* shared) { associate(makeObject().get(), *shared); });
});

}  // namespace
