// What a build with -Dinspect=false has in place of the reports.
#include <miniobjc/error.hpp>
#include <miniobjc/reports.hpp>

#include "../support/catch.hpp"

TEST_CASE("without inspect, each report function says that the build has none", "[reports]") {
    using namespace miniobjc;
    using Call = void (*)();
    for (const Call call :
         std::initializer_list<Call>{trackObjects, enableZombies, [] { liveObjects(); },
                                     [] { retainCycles(); }, [] { memoryReport(); }}) {
        std::string message;
        try {
            call();
        } catch (const Error& error) {
            message = error.what();
        }
        CHECK(message.find("built with -Dinspect=false") != std::string::npos);
    }
}
