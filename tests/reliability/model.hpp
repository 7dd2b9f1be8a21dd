// What the model test asks of a runtime, and a runtime so plain that it is evidently right: no
// caches, isa bits, side tables or hidden subclasses.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace test {

/// Objects, classes and observations go by serial numbers that are never reused. 0 is nil.
class World {
public:
    virtual ~World() = default;

    /// A class with no superclass answers 0.
    virtual void define(int cls, int superclass, bool hasRawIsa) = 0;
    virtual bool dispose(int cls) = 0;
    virtual void replaceMethod(int cls, int answer) = 0;
    virtual void exchangeMethods(int first, int second) = 0;

    virtual void make(int object, int cls) = 0;
    virtual void setClass(int object, int cls) = 0;
    virtual int send(int object) = 0;
    virtual void retain(int object) = 0;
    virtual void release(int object) = 0;

    virtual void pushPool() = 0;
    virtual void popPool() = 0;
    virtual void autorelease(int object) = 0;

    /// Key 0 is nonatomic, and the others atomic.
    virtual void associate(int host, int key, int value) = 0;
    virtual int associated(int host, int key) = 0;
    virtual void storeWeak(int variable, int object) = 0;
    virtual int loadWeakRetained(int variable) = 0;

    virtual void observe(int observation, int object) = 0;
    virtual void cancel(int observation) = 0;
    virtual void set(int object, int value) = 0;

    /// Both may call any of the above.
    std::function<void(int object)> onDeath;
    std::function<void(int observation, int before, int after)> onChange;
};

class Model final : public World {
public:
    void define(int cls, int superclass, bool /*hasRawIsa*/) override {
        superclasses_[cls] = superclass;
        if (superclass == 0) {
            answers_[cls] = 0;
        }
    }

    bool dispose(int cls) override {
        const auto isSubclass = [&](const auto& entry) { return entry.second == cls; };
        const auto isInstance = [&](const auto& entry) { return entry.second.cls == cls; };
        return std::none_of(superclasses_.begin(), superclasses_.end(), isSubclass) &&
               std::none_of(objects_.begin(), objects_.end(), isInstance) &&
               superclasses_.erase(cls) == 1;
    }

    void replaceMethod(int cls, int answer) override { answers_[cls] = answer; }
    void exchangeMethods(int first, int second) override {
        std::swap(answerOf(first), answerOf(second));
    }

    void make(int object, int cls) override { objects_[object].cls = cls; }
    void setClass(int object, int cls) override { objects_.at(object).cls = cls; }
    int send(int object) override { return answerOf(objects_.at(object).cls); }

    void retain(int object) override {
        if (object != 0) {
            ++objects_.at(object).count;
        }
    }

    void release(int object) override {
        if (object == 0 || --objects_.at(object).count > 0) {
            return;
        }
        onDeath(object);
        for (const Association& association : objects_.at(object).associations) {
            release(association.value);
        }
        objects_.erase(object);
    }

    void pushPool() override { pools_.emplace_back(); }
    void autorelease(int object) override { pools_.back().push_back(object); }
    void popPool() override {
        while (!pools_.back().empty()) {
            const int newest = pools_.back().back();
            pools_.back().pop_back();
            release(newest);
        }
        pools_.pop_back();
    }

    void associate(int host, int key, int value) override {
        retain(value);
        std::vector<Association>& all = objects_.at(host).associations;
        const int former = std::exchange(entryFor(all, key).value, value);
        std::erase_if(all, [](const Association& each) { return each.value == 0; });
        release(former);
    }

    int associated(int host, int key) override {
        std::vector<Association> all = objects_.at(host).associations;
        const int value = entryFor(all, key).value;
        if (key != 0) {
            retain(value);
            autorelease(value);
        }
        return value;
    }

    void storeWeak(int variable, int object) override { weak_[variable] = object; }
    int loadWeakRetained(int variable) override {
        const auto found = objects_.find(weak_[variable]);
        if (found == objects_.end() || found->second.count == 0) {
            return 0;
        }
        retain(found->first);
        return found->first;
    }

    void observe(int observation, int object) override { observed_[observation] = object; }
    void cancel(int observation) override { observed_.erase(observation); }
    void set(int object, int value) override {
        const int before = std::exchange(objects_.at(object).value, value);
        const auto atTheStart = observed_;
        for (const auto& [observation, target] : atTheStart) {
            if (target == object && observed_.contains(observation)) {
                onChange(observation, before, objects_.at(object).value);
            }
        }
    }

private:
    struct Association {
        int key;
        int value;
    };

    struct Instance {
        int cls = 0;
        int count = 1;
        int value = 0;
        std::vector<Association> associations;  // Oldest first.
    };

    static Association& entryFor(std::vector<Association>& all, int key) {
        const auto found = std::find_if(all.begin(), all.end(),
                                        [&](const Association& each) { return each.key == key; });
        return found != all.end() ? *found : all.emplace_back(Association{key, 0});
    }

    int& answerOf(int cls) {
        return answers_.contains(cls) ? answers_.at(cls) : answerOf(superclasses_.at(cls));
    }

    std::map<int, int> superclasses_;
    std::map<int, int> answers_;
    std::map<int, Instance> objects_;
    std::map<int, int> weak_;
    std::map<int, int, std::greater<>> observed_;  // Newest first.
    std::vector<std::vector<int>> pools_;
};

}  // namespace test
