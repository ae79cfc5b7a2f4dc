<bugzilla version="2.22">
  <bug error="NotPermitted"><bug_id>1</bug_id></bug>
  <bug>
    <bug_id>3</bug_id>
    <short_desc>Newest first</short_desc>
    <creation_ts>long ago</creation_ts>
    <version>unspecified</version>
    <resolution>DUPLICATE</resolution>
    <target_milestone>2.0</target_milestone>
    <group id="4">security</group>
    <long_desc>
      <who>triager@example.com</who>
      <bug_when>2024-03-02 04:00 PST</bug_when>
      <thetext>*** This bug has been marked as a duplicate of 2 ***</thetext>
    </long_desc>
    <long_desc>
      <bug_when>2024-03-01 04:00 PST</bug_when>
      <thetext>It hangs.</thetext>
    </long_desc>
  </bug>
  <bug><bug_id>2</bug_id><short_desc>Broken</bug>
</bugzilla>
