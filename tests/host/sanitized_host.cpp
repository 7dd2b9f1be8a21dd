// A host with AddressSanitizer, whether or not the library has it. Its argument says what to do
// wrong, and check_sanitizers.py knows what the sanitizer should then say.
#include <string_view>
#include <thread>

#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

namespace {

struct Note : Object {
    int pitch = 0;
    Weak<Note> previous;
};

constinit Selector<int()> pitch{"pitch"};
constinit Selector<void(int)> setPitch{"setPitch:"};
constinit AssociationKey<std::string> lyric;

/// Leaves the note in as many of the runtime's tables as it can.
Ref<Note> makeBusyNote() {
    Ref<Note> note = make<Note>();
    note->previous = note;
    lyric.set(note, "la");
    const std::vector<Ref<Note>> overflowsItsCount(300, note);
    extendObject(note).method(Selector<int()>("octave"), [octave = 4](Note&) { return octave; });
    description(Array{note, Dictionary{{"a string too long for a tag", 1.5}}});
    return note;
}

int misbehave(std::string_view mistake) {
    Ref<Note> note = makeBusyNote();
    if (mistake == "leak") {
        return note.detach()->pitch;
    }
    const Observation watch = observe<int>(note, "pitch", [](int, int) {});
    send(note, setPitch, 60);
    Note* dangling = note.get();
    note.reset();
    return mistake == "read" ? dangling->pitch : mistake == "send" ? send(dangling, pitch) : 0;
}

}  // namespace

int main(int /*argc*/, char** argv) {
    defineClass<Note>("Note").property<&Note::pitch>("pitch");
    int result = 0;
    // A stale pointer on this thread's stack would hide the leak.
    std::thread([&] { result = misbehave(argv[1]); }).join();
    return result;
}
