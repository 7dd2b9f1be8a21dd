#include "modules/private_copy.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <vector>

#include "core/base/cleanup.hpp"
#include "core/base/errors.hpp"
#include "core/base/lock.hpp"
#include "core/base/process.hpp"

namespace miniobjc::runtime {
namespace {

/// With the process that made each, since a child of fork exits too.
Guarded<std::map<std::string, pid_t>>& privateCopies() {
    static Undying<Guarded<std::map<std::string, pid_t>>> copies;
    return *copies;
}

void removePrivateCopies() {
    const auto copies = privateCopies().lock();
    for (const auto& [path, maker] : *copies) {
        if (maker == getpid()) {
            unlink(path.c_str());
        }
    }
}

/// Gives errno, or 0. It goes by the descriptor, so that the name is never free for another user
/// to take, and the file keeps the mode that only we can read and write.
int copyInto(int file, const std::string& original) {
    std::vector<char> buffer(64 << 10);
    const int source = open(original.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source < 0) {
        return errno;
    }
    const AtScopeEnd end{[&] { close(source); }};
    for (off_t done = 0;;) {
        const ssize_t size = pread(source, buffer.data(), buffer.size(), done);
        const ssize_t written = size > 0 ? write(file, buffer.data(), size) : size;
        if (written <= 0) {
            return written < 0 ? errno : 0;
        }
        done += written;
    }
}

}  // namespace

PrivateCopy::PrivateCopy(const std::string& original) {
    namespace fs = std::filesystem;
    [[maybe_unused]] static const int once = std::atexit(removePrivateCopies);
    static constinit std::atomic<std::size_t> serial = 0;  // The loader remembers each name.
    const std::string name =
        fmt::format("-{}-{}", ++serial, fs::path(original).filename().string());
    std::error_code error;
    std::string path = fs::temp_directory_path(error) / ("miniobjc-XXXXXX" + name);
    const int file = error ? -1 : mkstemps(path.data(), static_cast<int>(name.size()));
    if (file < 0) {
        problem_ =
            "it cannot be copied to TMPDIR: " + (error ? error.message() : std::strerror(errno));
        return;
    }
    const AtScopeEnd end{[&] { close(file); }};
    path_ = path;
    privateCopies().lock()->emplace(path_, getpid());

    const auto stamp = [&] {
        std::error_code ignored;
        return std::pair(fs::file_size(original, ignored), fs::last_write_time(original, ignored));
    };
    const auto before = stamp();
    if (const int failure = copyInto(file, original); failure != 0) {
        problem_ = fmt::format("it cannot be copied to {}: {}", path_, std::strerror(failure));
    } else if (stamp() != before) {
        problem_ = "it is half written: it changed while it was being read";
    }
}

PrivateCopy::~PrivateCopy() {
    unlink(path_.c_str());
    privateCopies().lock()->erase(path_);
}

void detachFromFile(const Image& image) noexcept {
    // Under the library's name, so that /proc/self/maps still says what it is.
    constexpr std::size_t longestName = 240;
    const char* name =
        image.path.c_str() + image.path.size() - std::min(image.path.size(), longestName);
    const int pages = memfd_create(name, MFD_CLOEXEC);
    if (pages < 0) {
        return;
    }
    const auto pageSize = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const auto pageOf = [&](std::uintptr_t offset) { return (image.bias + offset) & -pageSize; };
    for (const ElfW(Phdr) & segment : image.segments) {
        const std::uintptr_t begin = pageOf(segment.p_vaddr);
        const std::size_t size = pageOf(segment.p_vaddr + segment.p_filesz + pageSize - 1) - begin;
        const auto offset = static_cast<off_t>(begin - pageOf(0));
        const int access = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                           ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
        // Not pwrite itself: a sanitizer would object to reading what is between two variables.
        if (segment.p_type == PT_LOAD &&
            syscall(SYS_pwrite64, pages, begin, size, offset) == static_cast<long>(size)) {
            // If it fails, the old pages stay.
            static_cast<void>(mmap(reinterpret_cast<void*>(begin), size, access,
                                   MAP_PRIVATE | MAP_FIXED, pages, offset));
        }
    }
    for (const ElfW(Phdr) & segment : image.segments) {
        if (const std::uintptr_t begin = pageOf(segment.p_vaddr); segment.p_type == PT_GNU_RELRO) {
            mprotect(reinterpret_cast<void*>(begin),
                     pageOf(segment.p_vaddr + segment.p_memsz) - begin, PROT_READ);
        }
    }
    close(pages);
}

}  // namespace miniobjc::runtime
