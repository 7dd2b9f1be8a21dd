// Apart, since it changes with the viewer and with each function of the runtime that it quotes.
#include "trace/page_text.hpp"

#include "viewer_page.hpp"

std::string_view miniobjc::command::viewerText() {
    return viewerPage;
}
