// A notifying setter for any signature at all.
//
// An encoding does not tell how a packed struct, a vector or a C++ class is passed, so this does
// not try to understand the arguments. It leaves them where they are. The assembly saves the
// registers for the will phase, restores them, and calls the real setter with the stack exactly as
// its caller left it; then it does the same with the result for the did phase.
//
// That leaves no room on the stack for a frame, not even for the way back. So those are kept on the
// heap, in a SetterCall, and a register that every function preserves points to it.
#include <unwind.h>

#include "core/base/cleanup.hpp"
#include "observing/notifying_setters.hpp"
#include "observing/observed_setter.hpp"

namespace miniobjc::runtime {
namespace {

/// The integer registers of a call, in the order of its arguments.
class SetterRegisters {
public:
    explicit SetterRegisters(std::uintptr_t* saved) : saved_(saved), first_(saved) {
#ifdef __x86_64__
        // The address of a result in memory comes before self. Only the registers can tell whether
        // there is one: by which of them has the selector.
        first_ += !isNameOfOverride(at<SEL>(1)) && isNameOfOverride(at<SEL>(2)) ? 1 : 0;
#endif
    }

    template <class T>
    T at(std::size_t index) const noexcept {
        return reinterpret_cast<T>(first_[index]);
    }
    const void* argument(std::size_t index) const noexcept {
        return &first_[2 + index];
    }
    void clearSelf() const noexcept {
        first_[0] = 0;
    }

    bool needsStretForm() const noexcept {
        return first_ != saved_;
    }
    /// If the result is in memory.
    void* result() const noexcept {
#ifdef __x86_64__
        return reinterpret_cast<void*>(saved_[0]);
#else
        return reinterpret_cast<void*>(saved_[8]);
#endif
    }

private:
    std::uintptr_t* saved_;
    std::uintptr_t* first_;
};

std::optional<Edit> editOf(const Override& entry, const SetterRegisters& registers) {
    return entry.mutator != nullptr && entry.operandRegister
               ? entry.mutator->editOf(entry.operandCode,
                                       registers.argument(*entry.operandRegister))
               : Edit{};
}

}  // namespace

struct SetterCall {
    explicit SetterCall(const SetterRegisters& registers)
        : setter(findObservedSetter(registers.at<id>(0), registers.at<SEL>(1))),
          result(registers.result()) {}

    // For the assembly.
    void* returnAddress = nullptr;
    void* callersRegister = nullptr;

    SetterRef setter;
    void* result;
    std::optional<Edit> edit;
    std::optional<PendingChange> change;
};
static_assert(offsetof(SetterCall, returnAddress) == 0 &&
              offsetof(SetterCall, callersRegister) == 8);

struct BegunSetter {
    SetterCall* call;  // Null after an error. The IMP is then jumped to, and there is no did phase.
    IMP imp;
};

extern "C" {

[[gnu::visibility("hidden")]] void miniobjc_abandonSetterCall();

[[gnu::used]] BegunSetter miniobjc_willSet(std::uintptr_t* savedRegisters) {
    const SetterRegisters registers(savedRegisters);
    auto call = std::make_unique<SetterCall>(registers);
    if (!call->setter) {
        registers.clearSelf();  // A message to nil gives an empty result of any type.
        return {nullptr, registers.needsStretForm() ? objc_msgSend_stret : objc_msgSend};
    }
    id self = registers.at<id>(0);
    PendingChange& change = call->change.emplace(self, call->setter->plan);
    call->edit = editOf(call->setter->found.entry, registers);
    if (call->edit) {
        change.setEdit(*call->edit);
        change.willChange();
    }
    const IMP imp = call->setter->originalImp(self);
    const bool forwardsStret = imp == _objc_msgForward && registers.needsStretForm();
    return {call.release(), forwardsStret ? _objc_msgForward_stret : imp};
}

[[gnu::used]] void miniobjc_didSet(SetterCall* begun) {
    const std::unique_ptr<SetterCall> call(begun);
    withRollback([&] { call->change->didChange(); },
                 [&] {  // The caller will never see the result, so it cannot destroy it.
                     const detail::SignatureInfo* info =
                         call->setter->found.entry.signature->cxxInfo;
                     const detail::TypeInfo* type = info != nullptr ? info->types[0] : nullptr;
                     if (type != nullptr && !type->isTrivial && type->destroy != nullptr) {
                         type->destroy(call->result);
                     }
                 });
}

/// The unwinder asks this what to do when the real setter throws. It catches nothing, and has the
/// assembly put the stack right and then call miniobjc_didNotSet.
[[gnu::used]] _Unwind_Reason_Code miniobjc_setterPersonality(int /*version*/,
                                                             _Unwind_Action actions,
                                                             _Unwind_Exception_Class /*kind*/,
                                                             _Unwind_Exception* exception,
                                                             _Unwind_Context* context) {
    if ((actions & _UA_CLEANUP_PHASE) == 0) {
        return _URC_CONTINUE_UNWIND;
    }
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0),
                  reinterpret_cast<std::uintptr_t>(exception));
    _Unwind_SetIP(context, reinterpret_cast<std::uintptr_t>(miniobjc_abandonSetterCall));
    return _URC_INSTALL_CONTEXT;
}

[[gnu::used]] void miniobjc_didNotSet(_Unwind_Exception* exception, SetterCall* call) {
    delete call;
    _Unwind_Resume(exception);
}
}

}  // namespace miniobjc::runtime
