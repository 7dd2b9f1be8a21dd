test_sources += files('invocation_test.cpp')
