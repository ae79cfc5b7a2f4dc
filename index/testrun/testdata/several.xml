<testsuites>
  <testsuite name="pytest" failures="1" errors="1">
    <testcase classname="tests.test_till" name="test_shuts"><failure message="OSError: jammed">E   OSError: jammed
tests/test_till.py:4: OSError</failure><error message="failed on teardown with &quot;KeyError: 'float'&quot;">E   KeyError: 'float'
tests/conftest.py:9: KeyError</error></testcase>
  </testsuite>
  <testsuite name="scales" failures="3">
    <testcase name="weighs"><failure>Error: too light</failure><failure>Error: too light</failure><failure>TypeError: tare is not a function</failure></testcase>
  </testsuite>
  <testsuite name="shop.Printer" failures="4">
    <testcase name="prints">
      <failure type="shop.Busy" message="busy">shop.Busy: busy</failure>
      <rerunFailure type="shop.Busy" message="busy"><stackTrace>shop.Busy: busy&#xA;at Runner.again</stackTrace></rerunFailure>
      <rerunError type="shop.Fire" message="on fire"><stackTrace>shop.Fire: on fire</stackTrace><system-out>chatter</system-out></rerunError>
      <rerunError type="shop.Smoke">shop.Smoke</rerunError>
    </testcase>
  </testsuite>
</testsuites>
