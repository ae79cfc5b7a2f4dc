package dialect

// testEvents are what test runners print about single tests.
var testEvents = []eventRule{
	// Go and gotestsum
	onStart(TestStarted, "", "=== RUN", "=== CONT", "=== NAME").matching("", `^=== \w+:? +(\S+)`, "=== RUN   TestCart"),
	onStart(TestPassed, "", "--- PASS: ", "--- SKIP: ").matching("", `^--- \w+: (\S+)`, "--- PASS: TestCart (0.00s)"),
	onStart(TestFailed, "", "--- FAIL: ").matching("", `^--- FAIL: (\S+)`, "--- FAIL: TestCart (0.00s)"),
	onStart(TestFlaked, "", "PASS ").matching("(re-run ", `^PASS (\S+) \(re-run \d`, "PASS shop.TestCart (re-run 1) (0.31s)"),
	onStart(SuitePassed, "", "ok ", "ok\t").matching("", `^ok\s+(\S+)\s+(?:[\d.]+s|\(cached\))`, "ok  \tshop/cart\t0.012s"),
	// GoogleTest
	onStart(TestStarted, "", "[ RUN ").matching("", `^\[ RUN +\] (\S+)`, "[ RUN      ] Cart.Adds"),
	onStart(TestPassed, "", "[       OK ] ").matching("", `\] (\S+)`, "[       OK ] Cart.Adds (3 ms)"),
	// Surefire, which reports each class
	onStart(TestStarted, "", "Running ").matching(".", `^Running ((?:\w+\.)+[A-Z][\w$]*)$`, "Running shop.CartTest"),
	onStart(TestPassed, "", "Tests run: ").matching("Failures: 0, Errors: 0", `Time elapsed: [^-]*(?:--? in (\S+))?$`,
		"Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.CartTest"),
	onStart(FlakesListed, "", "Flakes:", "Flaked tests:", "Flaky tests:"),
	// XCTest
	onStart(TestStarted, "", "Test Case '").matching("started", `^Test Case '(.+)' started`, "Test Case 'CartTests.testAdds' started."),
	onStart(TestPassed, "", "Test Case '").matching("passed", `^Test Case '(.+)' passed`, "Test Case 'CartTests.testAdds' passed (0.1 seconds)."),
	// Jest prints a file's console output below its result.
	onStart(SuitePassed, "", "PASS ").matching(".", `^PASS +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)\b`, "PASS src/cart.test.js"),
	// pytest, with -rP or -rR
	onStart(HarmlessStarted, "", "==").matching(" ==", `^=+ (?:PASSES|RERUNS|XFAILURES|rerun test summary info) =+$`, "===== PASSES ====="),
	onStart(SectionStarted, "", "==").matching(" ==", `^=+ (?:FAILURES|ERRORS|short test summary info|warnings summary) =+$`, "===== FAILURES ====="),
	// Playwright, nextest and Bazel
	onStart(FlakesListed, "", "0").matching(" flaky", `^\d+ flaky$`, "2 flaky"),
	onStart(TestFlaked, "", "FLAKY ", "TRY ").matching("s] ", `^(?:FLAKY \S+|TRY \d+ PASS) \[[^\]]*\] (.+)`, "TRY 2 PASS [   0.004s] shop cart::adds"),
	onStart(TestFlaked, "", "//").matching("FLAKY", `^(\S+) +FLAKY, failed in`, "//shop:cart_test    FLAKY, failed in 1 out of 2 in 0.3s"),
	onStart(TestFlaked, "", "FLAKY: ").matching("", `^FLAKY: (\S+)`, "FLAKY: //shop:cart_test (Summary)"),
}

// toolEvents are how test runners, build tools and package managers start and end. The first rule that fits wins.
var toolEvents = []eventRule{
	onStart(ToolStarted, "maven", "Scanning for projects"),
	onStart(ToolPassed, "maven", "BUILD SUCCESS"),
	onStart(ToolFailed, "maven", "BUILD FAILURE", "BUILD FAILED"),
	onStart(SectionStarted, "", "Tests run: ", "Summary of all failing tests", "Failing tests:"),

	onStart(ToolStarted, "pytest", "==").matching("test session starts", `^=+ test`, "===== test session starts ====="),
	onStart(ToolFailed, "pytest", "==", "0").matching(" in ", `^(?:=+ )?(?:\d+ \w+, )*\d+ (?:failed|errors?)\b.* in [\d.]+ ?s`, "==== 1 failed, 2 passed in 0.12s ===="),
	onStart(ToolPassed, "pytest", "==", "0").matching(" passed", `^(?:=+ )?\d+ passed\b.* in [\d.]+ ?s`, "41 passed, 2 skipped in 3.18s"),
	onStart(ToolFailed, "pytest", "FAIL Required test coverage", "Coverage failure: "),
	onStart(ToolPassed, "unittest", "OK").matching("", `^OK(?: \(.*\))?$`, "Ran 4 tests in 0.1s\nOK").below("Ran "),
	onStart(ToolPassed, "unittest", "OK (").matching("", `^OK \((?:\d+ test|\w+(?: failures)?=\d)`, "OK (4 tests, 9 assertions)"),
	onStart(ToolFailed, "unittest", "FAILED (", "FAILURES!"),
	onStart(ToolPassed, "tempest", "- Failed: 0", "PASSED (id="),
	onStart(ToolFailed, "tempest", "- Failed: "),
	onStart(ToolPassed, "tox", "congratulations :)"),
	onStart(ToolFailed, "tox", "evaluation failed :("),

	onStart(ToolPassed, "go", "PASS").matching("", `^PASS$`, "PASS"),
	onStart(ToolFailed, "go", "FAIL").matching("", `^FAIL(?:\s|$)`, "FAIL\tshop/cart\t0.015s"),
	onStart(ToolPassed, "go", "DONE ").matching(" test", `^DONE (?:\d+ runs, )?\d+ tests?(?:, \d+ skipped)? in `, "DONE 12 tests, 1 skipped in 0.4s"),
	onStart(ToolStarted, "ginkgo", "Running Suite: "),
	onStart(ToolPassed, "ginkgo", "SUCCESS! -- ", "Test Suite Passed"),
	onStart(ToolFailed, "ginkgo", "FAIL! -- ", "Test Suite Failed"),

	onStart(ToolFailed, "jest", "Tests: ", "Tests  ").matching(" failed", `\d failed`, "Tests:       1 failed, 5 passed, 6 total"),
	onStart(ToolPassed, "jest", "Tests: ", "Tests  ").matching(" passed", `\d passed`, "Tests:       6 passed, 6 total"),
	onStart(ToolFailed, "jest", "Errors  ", "Test Suites: ", "Test Files  ").matching("", `\d (?:failed|error)`, "Errors  1 error"),
	onStart(SectionStarted, "", "Test Suites: "),
	onStart(ToolFailed, "mocha", "0").matching(" fail", `^\d+ fail(?:ing|ed)$`, "2 failing"),
	onStart(ToolPassed, "mocha", "0").matching(" pass", `^\d+ pass(?:ing|ed) \(\S+\)$`, "12 passing (40ms)"),
	onStart(ToolFailed, "rspec", "0").matching(" failure", `^\d+ \w+, .*\b[1-9]\d* (?:failure|error)`, "12 examples, 1 failure"),
	onStart(ToolPassed, "rspec", "0").matching(" 0 failures", `^\d+ \w+, `, "12 runs, 30 assertions, 0 failures, 0 errors, 0 skips"),
	onStart(ToolStarted, "cargo", "running ").matching(" test", `^running \d+ tests?$`, "running 3 tests"),
	onStart(ToolPassed, "cargo", "test result: ok."),
	onStart(ToolFailed, "cargo", "test result: FAILED"),
	onStart(ToolFailed, "nextest", "Summary [").matching(" run: ", `\d (?:failed|timed out)`, "Summary [   0.010s] 4 tests run: 3 passed, 1 failed, 0 skipped"),
	onStart(ToolPassed, "nextest", "Summary [").matching(" run: ", `\d passed`, "Summary [   0.010s] 4 tests run: 4 passed, 0 skipped"),
	onStart(ToolFailed, "testng", "Total tests run: ", "Configuration Failures: ").matching("", `Failures: [1-9]`, "Total tests run: 4, Passes: 3, Failures: 1, Skips: 0"),
	onStart(ToolPassed, "testng", "Total tests run: ").matching("", `Failures: 0, Skips: 0`, "Total tests run: 4, Passes: 4, Failures: 0, Skips: 0"),
	onStart(ToolPassed, "tests", "[  PASSED  ] ", "All tests successful", "All tests passed", "Result: PASS", "Passed!  - ", "Test Run Successful", "** TEST SUCCEEDED"),
	onStart(ToolPassed, "tests", "0").matching("tests passed", `^100% tests passed`, "100% tests passed, 0 tests failed out of 4"),
	onStart(ToolFailed, "tests", "The following tests FAILED", "[  FAILED  ] ", "Result: FAIL", "Failed!  - ", "Test Run Failed", "** TEST FAILED"),

	// What fails while a build is configured is a probe, or an optional package.
	onStart(ToolStarted, "cmake", "-- The C compiler identification", "-- The CXX compiler identification", "-- Looking for ", "-- Performing Test ", "-- Could NOT find ", "-- Found "),
	onStart(ToolPassed, "cmake", "-- Configuring done", "-- Build files have been written"),
	onStart(ToolFailed, "cmake", "-- Configuring incomplete", "CMake Error"),
	onStart(ToolStarted, "configure", "checking for ", "checking whether ", "configure:").matching("checking ", `^(?:configure:\d+: )?checking `, "checking for gcc... gcc"),
	onStart(ToolPassed, "configure", "config.status: creating ", "configure: creating ./config.status", "configure: exit 0"),
	onStart(ToolFailed, "configure", "configure: error", "configure: exit "),
	onStart(ToolStarted, "meson", "The Meson build system"),
	onStart(ToolPassed, "meson", "Build targets in project: "),
	onStart(HarmlessStarted, "", "warning Error running install script for optional dependency"),
	onStart(SectionStarted, "", "info This module is OPTIONAL"),
	onStart(ToolStarted, "npm", "gyp ERR! ", "node-pre-gyp ERR! "),
	onStart(ToolPassed, "npm", "npm WARN optional SKIPPING OPTIONAL", "npm WARN optional dep failed, continuing", "npm WARN install:"),
	onStart(InstallPassed, "npm", "added ").matching(" package", `^added \d+ packages?\b.* in \d`, "added 412 packages in 9s"),
	onStart(ToolFailed, "npm", "npm ERR! code", "npm error code", "error Command failed"),

	onStart(HarmlessStarted, "", "pip's dependency resolver does not currently"),
	onStart(InstallPassed, "", "Successfully installed ", "Complete!", "Apply complete!"),

	onStart(ToolStarted, "ansible", "PLAY ["),
	onStart(ToolPassed, "build", "#").matching(" naming to ", `^#\d+ naming to .* done$`, "#6 naming to docker.io/library/shop:1 done"),
	onStart(ToolPassed, "build", "Done(").matching(") Config(", ``, "Done(cart-1.0.src.rpm) Config(fedora-42-x86_64) 1 minutes 2 seconds"),
	onStart(ToolPassed, "build", "[100%] Built target", "Build succeeded", "Build completed successfully", "** BUILD SUCCEEDED", "Successfully tagged ",
		"Install complete!", "Overcloud Deployed", "stack.sh completed in"),
	onStart(ToolPassed, "build", "Finished ").matching("target(s) in", `^Finished `, "Finished `dev` profile [unoptimized] target(s) in 2.1s"),
	onStart(ToolFailed, "build", "Build FAILED", "Build did NOT complete", "** BUILD FAILED", "ninja: build stopped", "exit status "),
	onStart(ToolFailed, "build", "make", "gmake").matching(": *** ", `Error \d+$|Stop\.$`, "make[1]: *** [all] Error 1"),
}
