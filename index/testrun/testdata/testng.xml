<?xml version="1.0" encoding="UTF-8"?>
<testng-results total="3" passed="1" failed="1" skipped="0" retried="1">
<suite name="Shop"><test name="All"><class name="shop.TillTest">
<test-method status="PASS" name="opens"><exception class="shop.Expected"><message>as expected</message></exception></test-method>
<test-method status="SKIP" retried="true" name="prints"/>
<test-method status="FAIL" name="prints"><exception class="shop.JamException">
<message><![CDATA[no paper]]></message>
<full-stacktrace><![CDATA[shop.JamException: no paper
at shop.Till.print(Till.java:9)
]]></full-stacktrace></exception></test-method>
</class></test></suite></testng-results>
