<testsuites><testsuite name="Shop Suite">
<testcase name="[It] Till prints a receipt [slow]" classname="Shop Suite" status="failed"><failure message="Expected success, but got an error:&#xA;    &lt;*errors.errorString | 0xc000110010&gt;: &#xA;    the paper tray is empty" type="failed">[FAILED] Expected success, but got an error:
    &lt;*errors.errorString | 0xc000110010&gt;: 
    the paper tray is empty
    {s: "the paper tray is empty"}
In [It] at: /src/till_test.go:44 @ 02/03/25 10:15:32.115
</failure></testcase>
<testcase name="Till prints a receipt" classname="Shop Suite"><failure type="Failure">/src/till_test.go:30
Unexpected error:
    &lt;*errors.errorString | 0xc000110010&gt;: {
        s: "the paper tray is empty",
    }
    the paper tray is empty
occurred
/src/till_test.go:44</failure></testcase>
</testsuite></testsuites>
