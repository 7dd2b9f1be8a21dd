arc_sources += [
  'XCTest/XCTest.mm',
  'XCTest/XCTestAssertions.mm',
  'XCTest/XCTestCase.mm',
  'XCTest/XCTestExpectation.mm',
]
