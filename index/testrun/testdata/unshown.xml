<testsuites name="all" failures="6" errors="3">
  <testsuite name="shop/till_test" errors="1">
    <testcase name="shop/till_test" status="run"><error message="exited with error code 1"></error></testcase>
    <system-out><![CDATA[panic: drawer jammed]]></system-out>
  </testsuite>
  <testsuite name="Scales Suite" failures="0" errors="0">
    <properties>
      <property name="SuiteSucceeded" value="false"/>
      <property name="SpecialSuiteFailureReason" value="Suite Timeout Elapsed"/>
    </properties>
  </testsuite>
  <testsuite name="Printer Suite"><properties><property name="SuiteSucceeded" value="true"/></properties></testsuite>
  <testsuite name="cart"><testcase name="adds" status="failed"/><testcase name="drops" status="passed"/></testsuite>
  <testsuite name="stock" failures="2">
    <testcase name="counts"><failure>Error: no shelf</failure></testcase>
    <system-out>Error: no shelf</system-out>
  </testsuite>
  <testsuite name="counted twice" failures="1" errors="1"><testcase name="pays"><failure>Error: no card</failure></testcase></testsuite>
</testsuites>
