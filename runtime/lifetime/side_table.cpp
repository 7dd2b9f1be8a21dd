#include "lifetime/side_table.hpp"

#include "base/startup.hpp"
#include "base/striped_map.hpp"

namespace miniobjc::runtime {

SideTable& sideTableOf(const void* address) noexcept {
    static Undying<StripedMap<SideTable>> tables;
    return (*tables)[address];
}

}  // namespace miniobjc::runtime
