test_sources += files('coding_test.cpp')
