<test-run result="Failed"><test-suite name="TillTests" result="Failed">
<failure><message>One or more child tests had errors</message></failure>
<test-case name="Prints" classname="Shop.TillTests" result="Failed"><failure><message>  Expected: 4</message></failure></test-case>
<test-case name="Weighs" classname="Shop.TillTests" result="Skipped"><reason><message>no scales</message></reason></test-case>
</test-suite><test-suite name="Scales.dll" result="Failed"><failure><message>Could not load Scales.dll</message></failure></test-suite></test-run>
