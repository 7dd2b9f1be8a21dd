// The compiler's command line for each source of a plan.
#pragma once

#include "mac_view.hpp"
#include "toolchain.hpp"

namespace miniobjc::command {

class Compiler {
public:
    Compiler(const Plan& plan, const BuildOptions& options, const Workspace& workspace);

    /// `action` is such as {"-c", "-o", FILE}.
    Words commandFor(const Source& source, const Words& action) const;
    Words linkCommand(const Words& objects, const Path& executable) const;

    bool isApplication() const { return view_.isApplication; }

    /// Writes out what the compiler said, and gives up if it did.
    static void report(const Source& source, const ToolResult& result);

    /// Changes how `source` is compiled, if the compiler's messages show that it was written for
    /// other settings, and tells whether it did.
    static bool adjust(Source& source, const ToolResult& result);

private:
    Words languageFlags(const Source& source) const;
    Words userFlags(const FileKind& kind) const;

    const Plan& plan_;
    const BuildOptions& options_;
    RuntimeFiles runtime_;
    Compilers compilers_;
    MacView view_;
};

}  // namespace miniobjc::command
