arc_sources += [
  'XCTest/XCTIssue.mm',
  'XCTest/XCTest.mm',
  'XCTest/XCTestAssertions.mm',
  'XCTest/XCTestCase.mm',
  'XCTest/XCTestExpectation.mm',
]
