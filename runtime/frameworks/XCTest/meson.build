arc_sources += []
