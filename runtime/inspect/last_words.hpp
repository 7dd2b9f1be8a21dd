// A recording says where the program was when a signal ended it.
#pragma once

namespace miniobjc::runtime {

struct FatalSignal {
    int number;
    bool isStackOverflow;
};

/// For each such signal that nobody handles or ignores. `speak` is called once, in the handler, and
/// is cut short if it hangs. The signal then takes its usual course.
void watchFatalSignals(void (*speak)(FatalSignal signal) noexcept);

/// Where this thread's handler runs, since its own stack may be full.
class SignalStack {
public:
    SignalStack();
    SignalStack(const SignalStack&) = delete;
    ~SignalStack();

private:
    void* memory_ = nullptr;
};

}  // namespace miniobjc::runtime
