#include "modules/method_undo.hpp"

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "classes/objc_class.hpp"
#include "dispatch/send_errors.hpp"
#include "dispatch/trampoline.hpp"

namespace miniobjc::runtime {
namespace {

class MethodUndo {
public:
    MethodUndo(AddressRange module, const std::vector<Class>& staying)
        : module_(module), staying_(staying) {
        forEachMethod([&](objc_method& method) {
            for (const Replacement& replacement : method.replacements) {
                if (isOurs(replacement.imp)) {
                    replacements_.emplace_back(&method, replacement);
                } else if (replacement.handedOutFormer && isOurs(replacement.former)) {
                    heldByOthers_.emplace_back(&method, replacement.former);
                }
            }
        });
    }

    /// Someone keeps one of our IMPs in a variable, where we cannot reach it. If it is a
    /// trampoline, we can still make it lead somewhere else.
    void listBlockers(std::vector<std::string>& blockers) const {
        for (const auto& [method, imp] : heldByOthers_) {
            if (closureOf(imp) == nullptr) {
                blockers.push_back(fmt::format(
                    "its {} has been replaced through the C API, whose caller may still call it",
                    methodName(method->owner, method->name())));
            }
        }
    }

    std::vector<OwnedClosure> run() {
        // Work everything out first: each step reads what the others are about to change.
        std::vector<std::pair<Method, IMP>> changes;
        std::vector<std::pair<IMP*, IMP>> links;
        forEachMethod([&](objc_method& method) {
            if (isOurs(method.imp) || module_.contains(method.origin)) {
                changes.emplace_back(&method, newImpOf(method));
            }
            for (Replacement& replacement : method.replacements) {
                if (isOurs(replacement.former) && !isHeldByOthers(replacement.former)) {
                    links.emplace_back(&replacement.former,
                                       withoutUs(replacement.former, method.owner, method.name()));
                }
            }
        });
        std::vector<std::pair<IMP, IMP>> bypasses;
        for (const auto& [method, imp] : heldByOthers_) {
            bypasses.emplace_back(imp, callableWithoutUs(imp, method->owner, method->name()));
        }
        for (Class cls : staying_) {
            for (const IMP imp : cls->data->closures) {
                if (detail::Closure& closure = *closureOf(imp);
                    !isOurs(imp) && isOurs(closure.replaced)) {
                    links.emplace_back(&closure.replaced,
                                       withoutUs(closure.replaced, cls, closure.swizzled));
                }
            }
        }

        for (const auto& [link, imp] : links) {
            *link = imp;
        }
        for (const auto& [method, imp] : changes) {
            apply(method, imp);
        }
        forEachMethod([&](objc_method& method) {
            method.replacements.remove_if(
                [&](const Replacement& each) { return isOurs(each.imp); });
        });
        return retireClosures(bypasses);
    }

private:
    template <class Visit>
    void forEachMethod(const Visit& visit) const {
        for (Class cls : staying_) {
            std::for_each(cls->data->methods.begin(), cls->data->methods.end(), visit);
        }
    }

    bool isOurs(IMP imp) const noexcept { return imp != nullptr && module_.contains(codeOf(imp)); }

    bool isHeldByOthers(IMP imp) const noexcept {
        return std::any_of(heldByOthers_.begin(), heldByOthers_.end(),
                           [&](const auto& each) { return each.second == imp; });
    }

    /// What one of our IMPs took the place of in that method. Null if the class had none of its
    /// own.
    IMP predecessorOf(IMP imp, Class cls, SEL name) const {
        if (isSwizzle(imp)) {
            return closureOf(imp)->replaced;
        }
        for (const auto& [method, replacement] : replacements_) {
            if (replacement.imp == imp && method->owner == cls && method->name() == name) {
                return replacement.former;
            }
        }
        for (const objc_method& shadowed : cls->data->methods) {
            if (shadowed.name() == name && isAfterOurs(shadowed, imp)) {
                return shadowed.imp;
            }
        }
        return nullptr;
    }

    /// Whether `method` was in the list before the one that was added with `imp`.
    static bool isAfterOurs(const objc_method& method, IMP imp) {
        const auto& methods = method.owner->data->methods;
        const auto ours =
            std::find_if(methods.begin(), methods.end(), [&](const objc_method& each) {
                return &each == &method ||
                       (each.name() == method.name() && each.origin == codeOf(imp));
            });
        return &*ours != &method;
    }

    IMP withoutUs(IMP imp, Class cls, SEL name) const {
        std::set<IMP> seen;  // Exchanging back and forth can leave a circle.
        while (isOurs(imp)) {
            imp = seen.insert(imp).second ? predecessorOf(imp, cls, name) : nullptr;
        }
        return imp;
    }

    /// For a place that must hold some IMP: if need be, the one that is inherited now.
    IMP callableWithoutUs(IMP imp, Class cls, SEL name) const {
        if (isSwizzle(imp)) {
            name = closureOf(imp)->swizzled;
            cls = closureOf(imp)->owner;
        }
        if (const IMP own = withoutUs(imp, cls, name)) {
            return own;
        }
        Method inherited = findMethod(cls->superclass, name);
        return inherited != nullptr ? callableWithoutUs(inherited->imp, inherited->owner, name)
                                    : _objc_msgForward;
    }

    /// Null if the method is to go.
    IMP newImpOf(const objc_method& method) const {
        if (!module_.contains(method.origin)) {
            return callableWithoutUs(method.imp, method.owner, method.name());
        }
        // We added it. It stays only for someone else who has since put their own IMP into it, and
        // not for one that an exchange of ours has parked there.
        IMP imp = method.imp;
        while (isOurs(imp) && isSwizzle(imp)) {
            imp = closureOf(imp)->replaced;
        }
        const bool isParked = std::any_of(
            replacements_.begin(), replacements_.end(),
            [&](const auto& each) { return each.second.former == imp && each.first != &method; });
        return isOurs(imp) || isParked ? nullptr : imp;
    }

    void apply(Method method, IMP imp) const {
        if (imp == nullptr) {
            return removeMethod(method);
        }
        if (module_.contains(method->origin)) {
            method->origin = codeOf(imp);
        }
        setImplementation(method, imp, signatureOfImp(imp, *method->declaredSignature));
    }

    std::vector<OwnedClosure> retireClosures(
        const std::vector<std::pair<IMP, IMP>>& bypasses) const {
        std::vector<OwnedClosure> closures;
        for (Class cls : staying_) {
            std::erase_if(cls->data->closures, [&](IMP imp) {
                if (!isOurs(imp)) {
                    return false;
                }
                const auto bypass =
                    std::find_if(bypasses.begin(), bypasses.end(),
                                 [&](const auto& each) { return each.first == imp; });
                closures.push_back(
                    retireClosure(imp, bypass != bypasses.end() ? bypass->second : nullptr));
                return true;
            });
        }
        return closures;
    }

    AddressRange module_;
    const std::vector<Class>& staying_;
    std::vector<std::pair<Method, Replacement>> replacements_;  // Those that we made.
    std::vector<std::pair<Method, IMP>> heldByOthers_;
};

}  // namespace

void listMethodBlockers(AddressRange module, const std::vector<Class>& staying,
                        std::vector<std::string>& blockers) {
    MethodUndo(module, staying).listBlockers(blockers);
}

std::vector<OwnedClosure> undoMethods(AddressRange module, const std::vector<Class>& staying) {
    return MethodUndo(module, staying).run();
}

}  // namespace miniobjc::runtime
