package dialect

// nextLine takes a line as the message, unless it is only a ruler.
const nextLine = `^(?P<message>.*[A-Za-z].*)`

// testHeadings are the lines with which test runners start their account of a failed test.
var testHeadings = newRuleSet(
	// Go
	opening("--- FAIL: ", `^--- FAIL: (?P<subject>\S+)`, FailedTest, "--- FAIL: TestCart (0.03s)"),
	opening("=== FAIL: ", `^=== FAIL: \S+ (?P<subject>[A-Z]\S*)`, FailedTest, "=== FAIL: shop/cart TestCart (re-run 1) (0.03s)"),

	// JVM: Surefire, Gradle, TestNG, Ant, ScalaTest, MUnit, clojure.test and Midje
	newRule("<<< ", `^(?P<subject>[^\s,]+)(?: on \S+)?\s+(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!`, FailedTest,
		"adds(shop.CartTest)  Time elapsed: 0.02 s  <<< FAILURE!"),
	newRule(" FAILED", `^(?P<subject>[^\s>].* > .+) FAILED(?: \(.*s\))?$`, FailedTest, "shop.CartTest > adds FAILED"),
	opening("FAILED: ", `^FAILED: (?P<subject>[\w.]+)(?:\(.*\))?$`, FailedTest, "FAILED: adds\njava.lang.AssertionError: no items").
		above(2, `^[\w.]+(?:Error|Exception)\b`),
	opening("Testcase: ", `^Testcase: (?P<subject>\S+?):?\s+(?:FAILED|Caused an ERROR)$`, FailedTest, "Testcase: adds(shop.CartTest):\tFAILED"),
	newRule("*** FAILED", `^(?:- )?(?P<subject>.+) \*\*\* FAILED \*\*\*`, FailedTest, "- adds an item *** FAILED ***"),
	opening("==> X ", `^==> X (?P<subject>.+?) +[\d.]+m?s (?P<message>.+)`, FailedTest, "==> X shop.CartSuite.adds  0.01s munit.FailException: no items"),
	opening("Test ", `^Test (?P<subject>\S+\.\S+) failed: (?P<message>.+?)(?:, took .*)?$`, FailedTest, "Test shop.CartTest.adds failed: no items, took 0.1 sec"),
	opening("FAIL in (|in (", `^(?:FAIL )?in \((?P<subject>[^)]+)\) \(\S+:\d*`, FailedTest, "FAIL in (adds) (cart_test.clj:9)\nexpected: (= 1 (total cart))").
		above(4, `^(?P<message>expected: .+)`),
	opening("FAIL ", `^FAIL (?P<subject>.*) ?at \(\S+\.clj:\d+\)`, FailedTest, `FAIL "adds" at (cart_test.clj:9)`),

	// .NET and PowerShell
	newRule("[FAIL]", `^(?:\[xUnit[^\]]*\]\s*)?(?P<subject>\S.*) \[FAIL\]$`, FailedTest, "Shop.CartTests.Adds [FAIL]"),
	opening("Failed |X ", `^(?:Failed|X) (?P<subject>\S.*) \[[\d<. ms]+s\]$`, FailedTest, "Failed Shop.CartTests.Adds [12 ms]"),
	opening("Failed ", `^Failed +(?P<subject>\S.*)`, FailedTest, "Failed   Shop.CartTests.Adds\nError Message:\n no items").above(1, `^Error Message:$`),
	newRule(" : ", `^\d+\) (?:Failed|Error|Test Failure|Test Error|SetUp Error|TearDown Error) : (?P<subject>.+)`, FailedTest, "1) Failed : Shop.CartTests.Adds\nno items").
		numbered().above(1, nextLine),
	opening("[-] ", `^\[-\] (?P<subject>.+?)(?: [\d.]+m?s(?: \(.*\))?| -> .*)$`, FailedTest, "[-] adds an item 12ms"),

	// C and C++: GoogleTest, Catch2, doctest, Boost, Unity, Check and Qt
	newRule(": Failure", `^(?P<context>\S+):\d+: Failure$`, FailedTest, "cart_test.cc:9: Failure\nValue of: cart.empty()").above(1, nextLine),
	newRule(": FAILED:", `^(?P<context>\S+?)`+position+`: FAILED:$`, FailedTest, "cart_test.cpp:9: FAILED:\n  REQUIRE( cart.size() == 1 )").above(1, nextLine),
	newRule("ERROR: ", `^(?P<context>\S+?)`+position+`: (?:FATAL )?ERROR: (?P<message>(?:CHECK|REQUIRE|test case).+)`, FailedTest,
		"cart_test.cpp:9: ERROR: CHECK( cart.size() == 1 ) is NOT correct!"),
	newRule(` in "`, `^.+?`+position+`: (?:fatal )?error:? in "(?P<subject>[^"]+)": (?P<message>.+)`, FailedTest,
		`cart_test.cpp(9): error: in "cart/adds": check size == 1 has failed`),
	newRule(":FAIL", `^\S+:\d+:(?P<subject>\w+):FAIL(?:: ?(?P<message>.+))?`, FailedTest, "test_cart.c:9:test_adds:FAIL: Expected 1 Was 0"),
	newRule(".c:", `^\S+\.c:\d+:[FE]:[^:]+:(?P<subject>\w+):\d+: (?P<message>.+)`, FailedTest, "check_cart.c:9:F:core:adds:0: Assertion 'size == 1' failed"),
	opening("FAIL!  : ", `^FAIL!  : (?P<subject>\S+\(.*?\)) (?P<message>.+)`, FailedTest, "FAIL!  : CartTest::adds() Compared values are not the same"),

	// Swift and Objective-C: XCTest, xcpretty and Swift Testing
	newRule(": error: ", `^\S.*?:\d+: error: (?P<subject>-\[.+?\]|\w+\.\w+) : (?P<message>.+)`, FailedTest,
		"/src/CartTests.swift:9: error: -[ShopTests.CartTests testAdds] : XCTAssertTrue failed"),
	opening("test", `^(?P<subject>test\w+), (?P<message>.*(?:failed|expected).*)`, FailedTest, "testAdds, XCTAssertTrue failed"),
	opening("✘ Test ", `^✘ Test (?P<subject>.+?) recorded an issue.*?:\d+:\d+: (?P<message>.+)`, FailedTest,
		"✘ Test adds() recorded an issue at CartTests.swift:9:5: Expectation failed: cart.isFull"),

	// JavaScript and Dart: Karma, Jest, Vitest, QUnit and package:test
	newRule(" FAILED", `^\w[\w ]* [\d.]+ \([^)]+\) (?P<subject>[^:].*) FAILED$`, FailedTest, "Firefox 130.0 (Linux x86_64) cart adds an item FAILED"),
	newRule(" ERROR", `^\w[\w ]* [\d.]+ \([^)]+\) ERROR$`, FailedTest, "Firefox 130.0 (Linux x86_64) ERROR\n  Disconnected, because no message in 30000 ms.").above(1, nextLine),
	opening("● ", `^● (?P<subject>.+ › .+|Test suite failed to run)`, FailedTest, "● cart › adds an item"),
	opening("● ", `^● (?P<subject>.+)`, FailedTest, "● adds an item\n\n  expect(received).toBe(expected)").
		above(1, `^(?:expect\(|\w*Error\b|thrown: |: Timeout|Timeout - )`),
	opening("FAIL ", `^FAIL +(?:\S+ +)?\S+ > (?P<subject>.+)`, FailedTest, "FAIL  src/cart.test.ts > cart > adds an item"),
	opening("Test Failed: |Test failed: ", `^Test [Ff]ailed: (?P<subject>.+)`, FailedTest, "Test Failed: adds an item\n  Failed assertion: no items").
		above(1, `^(?:Assertion Failed|Failed assertion)`),
	newRule(" [E]", `^(?:[\d:]+ )?\+\d+(?: ~\d+)? -\d+: (?P<subject>.+) \[E\]$`, FailedTest, "00:01 +3 -1: cart adds an item [E]").startingWith("0123456789+"),

	// Ruby: Minitest and test-unit
	newRule("#test_", `^(?P<subject>[A-Z][^#]*#test_.+?)(?: \[\S+\])?:$`, FailedTest, "CartTest#test_adds [test/cart_test.rb:9]:\nThe cart is empty.").
		startingWith("ABCDEFGHIJKLMNOPQRSTUVWXYZ").above(1, nextLine),
	opening("test", `^(?P<subject>test[_:].+\([A-Z][\w:]*\))(?: \[\S+\])?:$`, FailedTest, "test_adds(CartTest) [test/cart_test.rb:9]:\nThe cart is empty.").above(1, nextLine),
	opening("Failure: test|Error: test", `^\w+: (?P<subject>test[_:].+?\([A-Z][\w:]*\))(?:: (?P<message>.+))?$`, FailedTest, "Failure: test_adds(CartTest)"),

	// Python's doctest, Erlang's EUnit and Common Test, Haskell's HUnit, tasty and QuickCheck
	opening("Failed example:", `^Failed example:$`, FailedTest, "Failed example:\n    cart.total()").above(1, nextLine),
	newRule("*failed*", `^(?P<subject>.+?)\.\.\.\*failed\*$`, FailedTest, "cart_tests: adds_test...*failed*\n**error:{badmatch,0}").above(12, `^\*\*(?P<message>\w+:.+)`),
	newRule(" failed", `^(?P<subject>\w+:\S+) failed(?: on line \d+)?$`, FailedTest, "cart_SUITE:adds failed on line 9\nReason: {badmatch,0}").above(1, `^Reason: (?P<message>.+)`),
	opening("%%% ", `^%%% (?P<subject>.+): FAILED$`, FailedTest, "%%% cart_SUITE ==> adds: FAILED\n%%% cart_SUITE ==> {badmatch,0}").above(1, `^%%% .*? ==> (?P<message>.+)`),
	opening("### Failure|### Error", `^### \w+ in:? +(?P<subject>.+)`, FailedTest, "### Failure in: 0:adds\nexpected: 1").above(2, `^(?P<message>.* .*)`),
	newRule(" FAIL", `^(?P<subject>\S.*?): +(?:FAIL|\[Failed\])(?: \([\d.]+s\))?$`, FailedTest, "adds an item: FAIL (0.01s)\n  expected: 1").above(2, `^(?:[Ee]xpected|\*\*\* Failed|\S+\.hs:\d)`),
	opening("*** Failed! ", `^\*\*\* Failed! (?P<message>.+)`, FailedTest, "*** Failed! Falsified (after 3 tests):"),

	// R's testthat, Lua's busted, Vim's Vader and own tests, Emacs's ERT
	opening("── |-- ", `^[─-]+ (?:\d+\. )?(?:Failure|Error)(?: \(.*?\))?: (?P<subject>.+?)(?: \(@.*\))?\s*[─-]*$`, FailedTest,
		"── Failure (test-cart.R:9:3): adds an item ──\ntotal(cart) not equal to 1.").above(1, nextLine),
	newRule("(@", `^\d+\. (?:Failure|Error):? (?P<subject>.+?)[ -]*$`, FailedTest, "1. Failure: adds an item (@test-cart.R#9) ----\ntotal(cart) not equal to 1.").
		numbered().above(1, nextLine),
	opening("Failure → |Error → |Failure -> |Error -> ", `^\w+ \S+ (?P<context>\S+) @ \d+`, FailedTest,
		"Failure → spec/cart_spec.lua @ 9\ncart adds an item\nspec/cart_spec.lua:10: Expected objects to be equal.").above(3, `^\S+:\d+: (?P<message>.+)`),
	opening("(", `^\( *\d+/\d+\) \[ *[A-Z]+\] \(X\) (?P<message>.+)`, FailedTest, "( 3/12) [EXECUTE] (X) 'cart' should be equal to 'till'"),
	opening("Found errors in ", `^Found errors in (?P<subject>\S+):$`, FailedTest, "Found errors in Test_adds():\nfunction Test_adds line 2: Expected 1 but got 0").
		above(1, `(?:line \d+: |^)(?P<message>[A-Z].+)`),
	opening("Test ", `^Test (?P<subject>\S+) condition:$`, FailedTest, "Test cart-adds condition:\n    (void-function cart-total)"),

	// TAP, Perl's Test::More, Bats and shUnit2
	opening("not ok", `^not ok(?: \d+)? (?:- )?(?P<subject>(?:[^#]|#\S)+?)(?: # time=.*)?$`, FailedTest, "not ok 3 - adds an item"),
	opening("# ", `^# +Failed test (?:'(?P<subject>.+)'$|at (?P<context>\S+) line)`, FailedTest, "#   Failed test 'adds an item'"),
	opening("✗ ", `^✗ (?P<subject>.+)`, FailedTest, "✗ adds an item\n  (in test file cart.bats, line 9)\n    `[ -s cart ]' failed").above(1, `^\((?:in test file|from function)`),
	opening("ASSERT:", `^ASSERT: ?(?P<message>.+)`, FailedTest, "ASSERT:expected:<1> but was:<0>"),

	// gocheck and ExUnit
	opening("FAIL: ", `^FAIL: \S+\.go:\d+: (?P<subject>\S+)`, FailedTest, "FAIL: cart_test.go:9: CartSuite.TestAdds\n\ncart_test.go:12:\n    c.Assert(n, Equals, 1)\n... obtained int = 0").
		above(8, `^\.\.\. (?P<message>.+)`),
	newRule(") ", `^\d+\) (?P<subject>(?:test|doctest|property) .+)`, FailedTest, "1) test adds an item (CartTest)\n   test/cart_test.exs:9\n   The cart is empty.").
		numbered().above(1, `^\S+\.exs?:\d+$`),

	// Any runner
	newRule("[FAIL", `^(?:• )?\[FAIL(?:ED)?\] (?P<message>[^\[].+)`, FailedTest, "[FAILED] Expected the cart to hold one item"),
	opening("FAIL", `^FAIL:? (?P<subject>[^\s/@].*|/[^/].*)`, FailLine, "FAIL: test_add (tests.CartTest)"),
)
