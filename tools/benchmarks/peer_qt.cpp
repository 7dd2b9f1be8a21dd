// A Qt setter that emits to one direct connection.
#include "peer_qt.hpp"

#include "harness.hpp"

namespace {

const Measure observedSetter("observe-closure/peer", [](State& state) {
    QtCounter counter;
    int seen = 0;
    QObject::connect(
        &counter, &QtCounter::valueChanged, &counter, [&seen](int after) { seen = after; },
        Qt::DirectConnection);
    repeat(state, &counter, [next = 1](QtCounter* object) mutable { object->setValue(++next); });
    expect(state, seen == counter.value());
});

}  // namespace
