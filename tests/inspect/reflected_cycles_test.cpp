// The cycle report sees what reflection sees.
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include <miniobjc/reflection.hpp>
#include <miniobjc/reports.hpp>

#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;

namespace {

struct Knot;

struct Tie {
    Ref<Knot> hidden() const { return hidden_; }

    Ref<Knot> tight;
    Weak<Knot> loose;
    Knot* bare = nullptr;
    Ref<Knot> hidden_;
};

struct Spool {
    virtual ~Spool() = default;
    virtual Ref<Knot> end() const { return end_; }
    void setEnd(Ref<Knot> end) { end_ = std::move(end); }

    Ref<Knot> end_;
};

struct Strands {
    std::vector<Tie> ties;
    std::map<std::string, std::optional<Ref<Knot>>> named;
    std::map<Ref<Knot>, int> counts;
    std::variant<int, Ref<Knot>> either;
    Ref<Knot> next_;
    Weak<Knot> owner_;
    std::vector<Ref<Knot>> lent_;
    std::shared_ptr<Spool> spool = std::make_shared<Spool>();
};

struct Knot : Object, Strands {
    Ref<Knot> next() const { return next_; }
    Ref<Knot> owner() const { return owner_.lock(); }
    void setOwner(const Ref<Knot>& owner) { owner_ = owner; }
    const std::vector<Ref<Knot>>& lent() const { return lent_; }
    Ref<Knot> itself() { return this; }
};

}  // namespace

TEST_CASE("fresh: cycles through values", "[.]") {
    defineStruct<Tie>("Tie")
        .field<&Tie::tight>("tight")
        .field<&Tie::loose>("loose")
        .field<&Tie::bare>("bare")
        .field<&Tie::hidden>("hidden");
    defineClass<Knot>("Knot")
        .property<&Knot::ties>("ties")
        .property<&Knot::named>("named")
        .property<&Knot::counts>("counts")
        .property<&Knot::either>("either")
        .property<&Knot::next>("next")
        .property<&Knot::owner, &Knot::setOwner>("owner")
        .property<&Knot::lent>("lent")
        .property<&Knot::itself>("itself")
        .property<&Knot::spool, &Spool::end, &Spool::setEnd>("end");
    trackObjects();
    const Ref<Knot> knot = make<Knot>();
    const auto takeCycle = [&] {
        const std::vector<RetainCycle> cycles = retainCycles();
        static_cast<Strands&>(*knot) = {};
        return cycles.empty() ? "none" : cycles.front().path;
    };
    CHECK(takeCycle() == "none");
    knot->spool->end_ = knot;
    CHECK(takeCycle() == "Knot#1.end");
    knot->ties = {{}, {knot, {}, {}, {}}};
    CHECK(takeCycle() == "Knot#1.ties[1].tight");
    knot->ties = {{{}, {}, {}, knot}};
    CHECK(takeCycle() == "Knot#1.ties[0].hidden");
    knot->named["a"] = knot;
    CHECK(takeCycle() == "Knot#1.named[\"a\"]");
    knot->counts[knot] = 1;
    CHECK(takeCycle() == "Knot#1.counts.(key)");
    knot->either = knot;
    CHECK(takeCycle() == "Knot#1.either");
    knot->lent_ = {knot};
    CHECK(takeCycle() == "Knot#1.lent[0]");

    knot->ties = {{{}, knot, knot.get(), {}}};
    knot->setOwner(knot);
    CHECK(takeCycle() == "none");
    knot->setOwner(knot);
    knot->next_ = make<Knot>();
    knot->next_->next_ = knot;
    CHECK(takeCycle() == "Knot#1.next -> Knot#2.next");
    CHECK(test::countOf(knot) == 1);
}

TEST_CASE("a cycle is seen through structs, containers and getters", "[reports]") {
    CHECK(test::contains(test::outputOfFreshProcess("fresh: cycles through values"),
                         "All tests passed"));
}
