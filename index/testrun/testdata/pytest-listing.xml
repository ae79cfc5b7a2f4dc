<testsuite name="pytest"><testcase classname="tests.test_till" name="test_prints"><failure message="shop.Jammed: no paper">def test_prints():
&gt;       check(raises=ValueError)</failure></testcase></testsuite>
