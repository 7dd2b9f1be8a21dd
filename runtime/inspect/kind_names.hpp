// What the kinds of trace event are called outside the runtime. The command uses this too.
#pragma once

#include <string>
#include <vector>

#include "core/base/trace.hpp"

namespace miniobjc::runtime {

/// In the order of Trace, whose CacheMiss is "cacheMiss".
inline const std::vector<std::string>& kindNames() {
    static const auto& names = *[] {  // Never destroyed: static destructors are traced too.
        auto* list = new std::vector<std::string>{
#define TRACE_KIND(name) #name,
#include "core/base/trace_kinds.def"
#undef TRACE_KIND
        };
        for (std::string& name : *list) {
            name[0] = static_cast<char>(name[0] - 'A' + 'a');
        }
        return list;
    }();
    return names;
}

inline const std::string& kindName(Trace kind) {
    return kindNames()[static_cast<std::size_t>(kind)];
}

}  // namespace miniobjc::runtime
