<assemblies><assembly name="Shop.dll" total="2" failed="1">
<errors><error type="test-class-cleanup" name="Shop.TillTests"><failure exception-type="System.IO.IOException"><message>still open</message></failure></error></errors>
<collection name="Till"><test name="Shop.TillTests.Opens" result="Pass"/>
<test name="Shop.TillTests.Prints" result="Fail"><failure exception-type="Shop.JamException"><message>Shop.JamException : no paper</message>
<stack-trace>   at Shop.Till.Print()</stack-trace></failure></test></collection></assembly></assemblies>
