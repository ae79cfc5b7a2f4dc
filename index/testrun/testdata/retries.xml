<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- one test for each way to end -->
<testsuites failures="5" errors="1">
  <testsuite name="till" failures="5">
    <testcase classname="shop.Till" name="passes"><system-out>ERROR harmless</system-out></testcase>
    <testcase classname="shop.Till" name="skipped"><skipped/></testcase>
    <testcase classname="shop.Till" name="curedBySurefire"><flakyFailure message="slow"/></testcase>
    <testcase classname="shop.Till" name="anotherParameter"><failure message="slow"/></testcase>
    <testcase classname="shop.Till" name="anotherParameter"/>
    <testcase classname="shop.Till" name="opens">
      <failure type="shop.JamError" message="drawer jammed"><![CDATA[shop.JamError: drawer jammed]]></failure>
      <rerunFailure type="shop.JamError" message="drawer jammed"><stackTrace>again</stackTrace></rerunFailure>
      <system-out>chatter</system-out>
    </testcase>
    <testcase name="prints"><error type="OSError" message="&#27;[31mno paper&#7;"/><system-err>tray 2</system-err></testcase>
  </testsuite>
  <testsuite name="till on another system"><testcase classname="shop.Till" name="opens"/></testsuite>
  <testsuite name="scales" errors="1"><system-err>could not start</system-err></testsuite>
</testsuites>
